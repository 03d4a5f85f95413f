package dev.eddy.table.part;

import dev.eddy.io.cache.Caches;
import dev.eddy.io.cache.EntryCache;
import dev.eddy.io.cache.ReadBatch;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.cache.SegmentStore;
import dev.eddy.io.file.ColumnBounds;
import dev.eddy.io.file.FileSummary;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.source.Descriptors;
import dev.eddy.io.source.FileOrigin;
import dev.eddy.memory.Limits;
import dev.eddy.memory.type.Fields;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The files that an engine's tables list. Tables that list the same version of a file share its
/// footer, statistics and cached segments. Thread-safe.
public final class FileRegistry {
  /// Open files may fill this fraction of the heap or of the memory limit, whichever is less.
  private static final int OPENED_SHARE = 4;

  /// Statistics may fill this fraction of the memory limit.
  private static final int BOUNDS_SHARE = 8;

  /// Footers are read ahead, one for each of these bytes of the memory limit, up to the most below.
  private static final int MEMORY_PER_FOOTER = 1 << 20;

  private static final int MAX_FOOTERS_AHEAD = 32;

  final Descriptors descriptors;
  final Caches caches;
  final Limits limits;

  /// For reads that should not push a query's segments out.
  final Caches uncached;

  final EntryCache openedFiles;
  final AtomicLong footersRead = new AtomicLong();

  // Guarded by this.
  private final Map<Object, StoredFile> latest = new HashMap<>();
  private long boundsBytes;

  public FileRegistry(Descriptors descriptors, Caches caches, Limits limits) {
    this.limits = limits;
    this.descriptors = descriptors;
    this.caches = caches;
    uncached = new Caches(caches.pool(), new EntryCache(0), new EntryCache(0));
    openedFiles =
        new EntryCache(
            Math.min(Runtime.getRuntime().maxMemory(), caches.pool().limit()) / OPENED_SHARE);
  }

  /// How many footers have been parsed, for tables being opened and for queries.
  public long footersRead() {
    return footersRead.get();
  }

  /// A file for each origin, which the caller must [#release]. Waits for the footers of new ones.
  public List<StoredFile> acquire(List<FileOrigin> origins) {
    @Nullable StoredFile[] files = new StoredFile[origins.size()];
    try {
      List<Integer> unknown = new ArrayList<>();
      for (int i = 0; i < files.length; i++) {
        files[i] = reuse(origins.get(i));
        if (files[i] == null) {
          unknown.add(i);
        }
      }
      readFooters(origins, unknown, files);
      if (!unknown.isEmpty()) {
        // The opener closes the descriptors that the footers were read through.
        descriptors.drain();
      }
      return present(files);
    } catch (RuntimeException | Error e) {
      release(present(files));
      throw e;
    }
  }

  private static List<StoredFile> present(@Nullable StoredFile[] files) {
    return Arrays.stream(files).filter(Objects::nonNull).toList();
  }

  private synchronized @Nullable StoredFile reuse(FileOrigin origin) {
    StoredFile file = latest.get(origin.identity());
    if (file == null || !origin.isUntouchedSince(file.origin)) {
      return null;
    }
    file.users++;
    return file;
  }

  /// A file whose last bytes have been asked for.
  private record Reading(SegmentStore store, Segment tail) implements AutoCloseable {
    @Override
    public void close() {
      tail.release();
      store.close();
    }
  }

  private void readFooters(
      List<FileOrigin> origins, List<Integer> unknown, @Nullable StoredFile[] files) {
    int ahead = Math.clamp(caches.pool().limit() / MEMORY_PER_FOOTER, 1, MAX_FOOTERS_AHEAD);
    Map<Fields, FileSummary> schemas = new HashMap<>();
    ArrayDeque<Reading> readings = new ArrayDeque<>();
    try {
      for (int done = 0; done < unknown.size(); done++) {
        while (readings.size() < Math.min(ahead, unknown.size() - done)) {
          readings.add(startReading(origins.get(unknown.get(done + readings.size()))));
        }
        int index = unknown.get(done);
        try (Reading reading = readings.remove();
            VortexFile file = VortexFile.open(reading.store, reading.tail, limits)) {
          FileSummary summary = file.summary();
          summary = summary.sharingTypes(schemaLike(summary, index, files, schemas));
          ColumnBounds bounds = file.readBounds(boundsRoom() / (unknown.size() - done));
          files[index] = add(new StoredFile(origins.get(index), summary, bounds, this));
        }
        footersRead.incrementAndGet();
      }
    } finally {
      readings.forEach(Reading::close);
    }
  }

  /// A summary whose types are likely to equal those of `summary`: its neighbour's, or the first
  /// seen with the same columns.
  private static FileSummary schemaLike(
      FileSummary summary, int index, @Nullable StoredFile[] files, Map<Fields, FileSummary> seen) {
    StoredFile before = index == 0 ? null : files[index - 1];
    return before != null && before.summary.columns().equals(summary.columns())
        ? before.summary
        : seen.computeIfAbsent(summary.columns(), _ -> summary);
  }

  private Reading startReading(FileOrigin origin) {
    SegmentStore store = new SegmentStore(origin.source(descriptors), uncached);
    Segment tail = VortexFile.tail(store);
    ReadBatch reads = new ReadBatch();
    tail.acquire(reads);
    reads.submit();
    return new Reading(store, tail);
  }

  private synchronized long boundsRoom() {
    return Math.max(0, caches.pool().limit() / BOUNDS_SHARE - boundsBytes);
  }

  private synchronized StoredFile add(StoredFile file) {
    latest.put(file.origin.identity(), file);
    boundsBytes += file.bounds().byteSize();
    return file;
  }

  /// Closes those of `files` that no other table lists, and waits for their reads.
  public void release(List<StoredFile> files) {
    for (StoredFile file : files) {
      if (dropUser(file)) {
        file.close();
      }
    }
    descriptors.drain();
  }

  private synchronized boolean dropUser(StoredFile file) {
    if (--file.users > 0) {
      return false;
    }
    latest.remove(file.origin.identity(), file);
    boundsBytes -= file.bounds().byteSize();
    return true;
  }
}
