package dev.eddy.table.part;

import dev.eddy.io.cache.Disposable;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.cache.SegmentStore;
import dev.eddy.io.file.VortexFile;
import org.jspecify.annotations.Nullable;

/// A [StoredFile] for as long as it stays open: its footer, the layouts parsed so far, and their
/// segments in the caches. Thread-safe.
///
/// Every method needs a reference, which a scan holds for as long as it uses the file's segments.
/// When the last one goes, the file is closed in the background.
public final class OpenedFile extends Disposable {
  // Estimates of the heap that it holds, with the descriptions of arrays and zone maps.
  private static final long FILE_BYTES = 8 << 10;
  private static final long COLUMN_BYTES = 4;
  private static final long LAYOUT_BYTES = 2 << 10;

  private final StoredFile stored;
  private final FileRegistry registry;
  private final SegmentStore store;
  private final Segment metadata;

  // This entry's own monitor is taken under the cache's, so it cannot guard anything slow.
  private final Object lock = new Object();

  // Guarded by the lock.

  private boolean closed;

  private volatile @Nullable FilePart parsed;
  private volatile long weight = FILE_BYTES;

  OpenedFile(StoredFile stored, FileRegistry registry) {
    super(registry.openedFiles);
    this.stored = stored;
    this.registry = registry;
    store = new SegmentStore(stored.origin.source(registry.descriptors), registry.caches);
    metadata = stored.summary.metadata(store);
  }

  /// Has the cache keep it before it is parsed. A query that only ever reads ahead into this file
  /// would otherwise make it anew each time.
  void keepUnparsed() {
    keep(true);
  }

  /// What must be read, and held, before the first call of [#part].
  public Segment metadata() {
    return metadata;
  }

  public boolean isParsed() {
    return parsed != null;
  }

  /// The open file, which the first call parses. It does no IO.
  public FilePart part() {
    FilePart part = parsed;
    if (part == null) {
      part = parse();
      keep(true);
    }
    return part;
  }

  private FilePart parse() {
    synchronized (lock) {
      FilePart part = parsed;
      if (part == null) {
        if (!stored.summary.describes(metadata)) {
          throw stored.origin.changed();
        }
        VortexFile file = VortexFile.reopen(store, metadata, stored.summary, registry.limits);
        part = new FilePart(file, this::reweigh);
        parsed = part;
        registry.footersRead.incrementAndGet();
      }
      return part;
    }
  }

  private void reweigh(int layouts) {
    boolean first = weight == FILE_BYTES;
    weight =
        FILE_BYTES
            + metadata.length()
            + COLUMN_BYTES * stored.summary.columns().size()
            + LAYOUT_BYTES * layouts;
    keep(first);
  }

  @Override
  protected long weight() {
    return weight;
  }

  @Override
  protected void dispose() {
    // Posted first, so that a table that closes meanwhile finds either this file or the task.
    registry.descriptors.post(this::closeFile);
    stored.forget(this);
  }

  /// Closes it whatever references are left, and waits for its reads. No step may be using it.
  void close() {
    evict();
    closeFile();
  }

  private void closeFile() {
    synchronized (lock) {
      if (!closed) {
        closed = true;
        FilePart file = parsed;
        if (file == null) {
          store.close();
        } else {
          file.close();
        }
      }
    }
  }
}
