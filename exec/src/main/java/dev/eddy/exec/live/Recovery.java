package dev.eddy.exec.live;

import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import dev.eddy.exec.engine.Engine;
import dev.eddy.io.file.Failures;
import dev.eddy.io.store.Store;
import dev.eddy.io.store.Transfer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.hash.Hash;
import dev.eddy.table.live.CommitRows;
import dev.eddy.table.live.LiveFiles;
import dev.eddy.table.live.LiveSchema;
import dev.eddy.table.live.LogReader;
import dev.eddy.table.live.Manifest;
import dev.eddy.table.rows.Endings;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/// Reads a live table's folder into memory: the manifest, the footers of its files, and the log. It
/// changes nothing, so another process may be writing there. One thread at a time.
final class Recovery {
  /// A writer replaces its manifest a few times a second at most.
  private static final int ATTEMPTS = 100;

  final LiveContext table;
  final Generations generations;
  final Committer committer;
  final Manifest manifest;

  // Those of the last commit.
  long sequence;
  long position;

  /// See [Committer#apply].
  long tailBytes;

  /// Takes a reference to each file.
  private Recovery(LiveContext table, Manifest manifest, List<LiveFile> files) {
    this.table = table;
    this.manifest = manifest;
    sequence = manifest.start().sequence();
    position = manifest.start().position();
    generations = new Generations(table, files);
    try {
      committer = new Committer(table, generations);
    } catch (RuntimeException e) {
      generations.close();
      throw e;
    }
  }

  /// A table with no rows, which has no manifest yet.
  static Recovery ofNew(Engine engine, Store store, LiveSchema schema, long sealBytes) {
    Manifest none =
        new Manifest(
            Hash.randomSeed(),
            schema,
            new Manifest.LogStart(0, 0, OpenLiveTable.NO_POSITION),
            0,
            List.of());
    return new Recovery(new LiveContext(engine, store, schema, sealBytes), none, List.of());
  }

  /// @param reopening gives the schema to go on with, from the stored one
  static Recovery of(
      Engine engine, Store store, UnaryOperator<LiveSchema> reopening, long sealBytes)
      throws IOException {
    for (int attempt = 1; ; attempt++) {
      try (Reading reading = new Reading(engine, store)) {
        try {
          Manifest.Reader stored = reading.readManifest();
          LiveContext table =
              new LiveContext(
                  engine, store, reopening.apply(stored.manifest().schema()), sealBytes);
          reading.openFiles(table, stored.manifest());
          // Files go only after the manifest that named them, so none was missed.
          if (reading.isCurrent()) {
            return reading.recover(table, stored);
          }
        } catch (NoSuchFileException | EddyIoException e) {
          if (reading.isCurrent()) {
            throw e;
          }
        }
        if (attempt == ATTEMPTS) {
          throw new IOException("its files keep changing");
        }
      }
    }
  }

  void close() {
    committer.release();
    generations.close();
  }

  /// One attempt. It holds the files open, so that their writer may delete them meanwhile.
  private static final class Reading implements Closeable {
    private final Engine engine;
    private final Store store;
    private final Transfer transfer = new Transfer();
    private final ByteOutput manifestBytes;
    private final ByteOutput bytes;
    private final List<LiveFile> files = new ArrayList<>();
    private final SortedMap<Long, InputStream> logs = new TreeMap<>();

    Reading(Engine engine, Store store) {
      this.engine = engine;
      this.store = store;
      MemoryAccount memory =
          engine.pool.account(MemoryAccount.Purpose.TABLES, "the log of " + store.name());
      manifestBytes = new ByteOutput(memory);
      bytes = new ByteOutput(memory);
    }

    private Span read(InputStream in, ByteOutput into) throws IOException {
      try (in) {
        into.truncate(0);
        transfer.read(in, into);
        return into.length() == 0 ? new Span() : new Span().wrap(into.span(), 0, into.length());
      }
    }

    Manifest.Reader readManifest() throws IOException {
      Span content = read(store.read(LiveFiles.MANIFEST), manifestBytes);
      try {
        return new Manifest.Reader(content, engine.limits);
      } catch (RuntimeException e) {
        throw Failures.at(store.name() + "/" + LiveFiles.MANIFEST, e);
      }
    }

    boolean isCurrent() throws IOException {
      Span now = read(store.read(LiveFiles.MANIFEST), bytes);
      return Span.compare(
              now, 0, (int) now.length(), manifestBytes.span(), 0, (int) manifestBytes.length())
          == 0;
    }

    void openFiles(LiveContext table, Manifest manifest) throws IOException {
      table.numbers.set(manifest.start().log());
      for (String file : store.list()) {
        long number = LiveFiles.numberOf(file);
        table.numbers.accumulateAndGet(number + 1, Math::max);
        if (LiveFiles.isLog(file) && number >= manifest.start().log()) {
          logs.put(number, store.read(file));
        }
      }
      for (Manifest.Entry entry : manifest.parts()) {
        files.add(LiveFile.open(table, entry.number(), entry.partition()));
        if (!files.getLast().entry.equals(entry)) {
          throw new CorruptFileException(
              files.getLast().part.name() + " is not the file that its table's manifest names");
        }
      }
    }

    Recovery recover(LiveContext table, Manifest.Reader stored) throws IOException {
      Manifest manifest = stored.manifest();
      Recovery state = new Recovery(table, manifest, files);
      try {
        Endings endings = state.generations.current().endings();
        if (endings != null) {
          stored.restore(endings);
        }
        LogReader reader = new LogReader(manifest);
        for (Map.Entry<Long, InputStream> log : logs.entrySet()) {
          reader.read(log.getKey(), read(log.getValue(), bytes), state::replay);
        }
        reader.finish(store.name());
        state.sequence = reader.sequence();
        return state;
      } catch (IOException | RuntimeException | Error e) {
        state.close();
        throw e;
      }
    }

    @Override
    public void close() throws IOException {
      manifestBytes.release();
      bytes.release();
      files.forEach(LiveFile::release);
      for (InputStream log : logs.values()) {
        log.close();
      }
    }
  }

  private void replay(Span record) {
    committer.prepare(record, manifest.schema().columns(), false);
    tailBytes += committer.apply();
    position = CommitRows.positionOf(record);
    generations.releaseRetired();
  }
}
