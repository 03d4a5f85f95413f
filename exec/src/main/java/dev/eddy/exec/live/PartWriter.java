package dev.eddy.exec.live;

import dev.eddy.exec.write.KeyedRows;
import dev.eddy.exec.write.WriteKeys;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.store.Transfer;
import dev.eddy.io.write.OpenWriter;
import dev.eddy.io.write.WriterGroup;
import dev.eddy.io.write.file.WriteSettings;
import dev.eddy.io.write.sink.WriteTarget;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.table.live.LiveFiles;
import dev.eddy.table.live.LiveSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Writes sorted rows to new files of a live table, and opens each when it ends. It owns those. One
/// thread at a time.
final class PartWriter implements AutoCloseable {
  /// Smaller than usual, since a request may be the first to read a segment.
  private static final int SEGMENT_BYTES = 256 * 1024;

  private final LiveContext table;
  private final WriterGroup writers;
  private final Transfer transfer = new Transfer();
  private final List<LiveFile> files = new ArrayList<>();
  private final boolean quick;
  private final Runnable betweenWrites;
  private long rowCount;

  // The file that is being written.
  private @Nullable OpenWriter writer;
  private long number = -1;
  private long partition;

  /// @param quick see [WriteSettings]
  /// @param betweenWrites does what cannot wait for a long step, such as one that ends a file
  PartWriter(LiveContext table, WriterGroup writers, boolean quick, Runnable betweenWrites) {
    this.betweenWrites = betweenWrites;
    this.quick = quick;
    this.table = table;
    this.writers = writers;
  }

  /// The rows in all its files.
  long rowCount() {
    return rowCount;
  }

  List<LiveFile> files() {
    return files;
  }

  /// Copies some rows of one partition. Those of another start a new file.
  void append(Chunk rows, long rowsPartition) {
    if (rowsPartition != partition) {
      endFile();
    }
    if (writer == null) {
      partition = rowsPartition;
      writer = startFile();
    }
    writer.rows().appendChecked(rows);
    rowCount += rows.rowCount();
  }

  private OpenWriter startFile() {
    number = table.numbers.getAndIncrement();
    table.inUse.add(number);
    String file = LiveFiles.part(number);
    WriteSettings.Builder settings = new WriteSettings.Builder();
    settings.segmentBytes(SEGMENT_BYTES);
    settings.quick(quick);
    WriteTarget target =
        new WriteTarget(
            table.store.name() + "/" + file,
            () -> {
              try {
                return transfer.newSink(table.store, file, betweenWrites);
              } catch (IOException e) {
                throw table.failure("add a file to", e);
              }
            });
    return open(table, writers, table.schema.order(), settings.build(), target);
  }

  /// A writer of the table's columns, with an index on any key.
  ///
  /// @param order that in which the rows will come
  static OpenWriter open(
      LiveContext table,
      WriterGroup writers,
      List<FileKeys.SortColumn> order,
      WriteSettings settings,
      WriteTarget target) {
    LiveSchema schema = table.schema;
    WriteKeys keys = WriteKeys.presorted(schema.columns(), order, schema.key());
    return writers.open(
        schema.columns(),
        settings,
        new KeyedRows(keys, target.name(), table.engine.pool, table.engine.settings),
        target);
  }

  /// Syncs and opens the file that is being written, if any.
  void endFile() {
    if (writer != null) {
      writer.commit();
      writer = null;
      files.add(LiveFile.open(table, number, partition));
      number = -1;
    }
  }

  @Override
  public void close() {
    try {
      if (writer != null) {
        writer.rows().close("the file was given up");
      }
    } finally {
      table.inUse.remove(number);
      files.forEach(LiveFile::release);
    }
  }
}
