package dev.eddy;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Schema;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.exec.engine.Engine;
import dev.eddy.exec.write.KeyedRows;
import dev.eddy.exec.write.WriteKeys;
import dev.eddy.io.write.RowArranger;
import dev.eddy.io.write.WriterGroup;
import dev.eddy.io.write.file.WriteSettings;
import dev.eddy.io.write.sink.WriteTarget;
import dev.eddy.memory.type.Fields;
import org.jspecify.annotations.Nullable;

/// A file that is about to be written. Each setter throws [IllegalArgumentException] for a value
/// out of range. One thread at a time.
public final class WriteOptions {
  private final Engine engine;
  private final WriterGroup writers;
  private final Schema schema;
  private final WriteTarget target;
  private final WriteKeys keys;
  private final WriteSettings.Builder settings = new WriteSettings.Builder();

  WriteOptions(Engine engine, WriterGroup writers, Schema schema, WriteTarget target) {
    this.engine = engine;
    this.writers = writers;
    this.schema = requireNonNull(schema);
    this.target = target;
    keys = new WriteKeys(Fields.of(schema));
  }

  /// The rows in a block, up to 1,048,576. Each block is one zone of the zone maps, and segments
  /// hold whole blocks while memory allows. The default is 8,192.
  public WriteOptions blockRows(int rows) {
    settings.blockRows(rows);
    return this;
  }

  /// Merges a column's blocks into one segment until they have this many bytes before compression,
  /// up to 64 MiB. With 0, each block is a segment. The default is 1 MiB.
  public WriteOptions segmentBytes(int bytes) {
    settings.segmentBytes(bytes);
    return this;
  }

  /// Whether to store each block's minimum, maximum and counts, which let filters skip it. The
  /// default is true.
  public WriteOptions zoneMaps(boolean enabled) {
    settings.zoneMaps(enabled);
    return this;
  }

  /// Whether to use zstd where it is smaller, at the cost of slower reads. It needs
  /// `io.airlift:aircompressor-v3`, to write the file and to read it. The default is false.
  public WriteOptions compact(boolean enabled) {
    settings.compact(enabled);
    return this;
  }

  /// Attaches a copy of `value` to the file, for [Table#metadata]. Vortex allows 16 keys, each of 1
  /// to 64 bytes.
  public WriteOptions metadata(String key, byte[] value) {
    settings.metadata(key, value);
    return this;
  }

  /// Has the file's rows sorted by these columns, after any given before, and records that order. A
  /// name may end in `DESC`. The sort is stable, and nulls come last.
  ///
  /// The rows are held until the commit: in memory, or beyond that in the engine's spill directory.
  public WriteOptions sortBy(String column, String... more) {
    keys.sortBy(Table.listOf(column, more));
    return this;
  }

  /// Stores an index on these columns in the file, which other readers of Vortex ignore. Each call
  /// adds one, up to 16. A table of such files has the index as soon as it is open: see
  /// [Table#index]. Keys may repeat, but [Select#lookup] needs distinct ones.
  ///
  /// The keys are held until the commit, as for [#sortBy].
  public WriteOptions index(String column, String... more) {
    keys.index(Table.listOf(column, more));
    return this;
  }

  WriteOptions force(@Nullable Scheme scheme) {
    settings.force(scheme);
    return this;
  }

  /// Starts the file. Writers share the memory limit, so this may first compress the rows that the
  /// engine's other writers have buffered.
  ///
  /// @throws dev.eddy.error.EddyIoException if it cannot be created
  /// @throws dev.eddy.error.UnsupportedException if a column's type cannot be written, or zstd is
  ///   missing
  public TableWriter open() {
    return engine.openWriter(() -> {
      RowArranger arranger =
          keys.isEmpty()
              ? RowArranger.NONE
              : new KeyedRows(keys, target.name(), engine.pool, engine.settings);
      return new TableWriter(
          engine, writers.open(Fields.of(schema), settings.build(), arranger, target));
    });
  }

  /// Writes these records as the whole file, as by [TableWriter#append(Record)], and commits it. If
  /// one is refused, nothing is published. Allocates.
  public void writeAll(Iterable<? extends Record> rows) {
    try (TableWriter writer = open()) {
      rows.forEach(writer::append);
      writer.commit();
    }
  }
}
