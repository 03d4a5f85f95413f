package dev.eddy.table.live;

import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.encodings.wire.FlatBuilder;
import dev.eddy.error.UnsupportedException;
import dev.eddy.io.cache.Crc;
import dev.eddy.io.file.TypeReader;
import dev.eddy.io.index.FileKeys.SortColumn;
import dev.eddy.io.write.file.TypeWriter;
import dev.eddy.memory.Limits;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.table.rows.Endings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// What a live table's folder holds: its schema, its files, and where its log starts. Immutable.
/// The bytes also list the rows of each file that have ended; docs/live-format.md lays them out.
///
/// @param id is drawn when the table is made. It tells its log's records from any others
/// @param synced the log must have every record up to this one
public record Manifest(long id, LiveSchema schema, LogStart start, long synced, List<Entry> parts) {
  public static final int VERSION = 1;

  private static final long MARK = 0x4556494C59444445L; // "EDDYLIVE"
  private static final int CRC_AT = 8;
  private static final int CHECKED_FROM = 12;

  /// The rows that are in no file are in the logs from this number on.
  ///
  /// @param sequence that of the record before their first
  /// @param position the caller's, after that record
  public record LogStart(long log, long sequence, long position) {}

  /// @param partition see [Partitioner]; 0 if the table has none
  public record Entry(long number, long rowCount, long byteSize, long partition) {}

  /// @param endings numbers the rows of the parts one after another; null unless there is a key
  public void write(@Nullable Endings endings, ByteOutput out) {
    out.putLong(MARK);
    out.putInt(0);
    out.putInt(VERSION);
    LongStream.of(id, start.log(), start.sequence(), start.position(), synced)
        .forEach(out::putLong);
    writeSchema(out);
    out.putInt(parts.size());
    for (Entry part : parts) {
      LongStream.of(part.number(), part.rowCount(), part.byteSize(), part.partition())
          .forEach(out::putLong);
    }
    int first = 0;
    for (int i = 0; endings != null && i < parts.size(); i++) {
      int rows = (int) parts.get(i).rowCount();
      writeRows(endings.ended(), first, rows, out);
      writeRows(endings.tombstones(), first, rows, out);
      first += rows;
    }
    out.putLong(MARK);
    out.span().setInt(CRC_AT, Crc.of(out.span(), CHECKED_FROM, out.length() - CHECKED_FROM));
  }

  private void writeSchema(ByteOutput out) {
    long length = out.zeros(8);
    TypeWriter.write(new FlatBuilder(out), Type.struct(schema.columns()));
    out.span().setLong(length, out.length() - length - 8);
    out.putInt(schema.key().size());
    schema.key().forEach(out::putInt);
    out.putInt(schema.order().size());
    schema.order().forEach(key -> out.putInt(key.column() << 1 | (key.descending() ? 1 : 0)));
    out.putInt(schema.newestBy());
    Partitioner partitioner = schema.partitioner();
    out.putInt(partitioner == null ? -1 : partitioner.column());
    out.putInt(partitioner == null ? -1 : Partitioner.PERIODS.indexOf(partitioner.period()));
  }

  /// As a list or as bits, whichever is smaller.
  private static void writeRows(Mask set, int first, int rows, ByteOutput out) {
    int count = set.count(first, first + rows);
    out.putInt(count);
    if (isListed(count, rows)) {
      for (int row = set.nextSet(first, first + rows);
          row < first + rows;
          row = set.nextSet(row + 1, first + rows)) {
        out.putInt(row - first);
      }
    } else {
      long at = out.zeros(Mask.byteSize(rows));
      new Mask()
          .wrap(new Span().wrap(out.span(), at, Mask.byteSize(rows)), rows)
          .copy(0, set.words(), first, rows);
    }
  }

  private static boolean isListed(int count, int rows) {
    return count <= rows / 32;
  }

  /// Parses a manifest's bytes, which it borrows. One thread at a time.
  public static final class Reader {
    private final Span bytes;
    private final Manifest manifest;
    private long at;

    /// @throws CorruptFileException if they are damaged
    /// @throws UnsupportedException if a later release wrote them
    public Reader(Span bytes, Limits limits) {
      this.bytes = bytes;
      Corrupt.unless(
          bytes.length() >= 16 && readLong() == MARK, "it does not start as a manifest does");
      Corrupt.unless(
          readInt() == Crc.of(bytes, CHECKED_FROM, bytes.length() - CHECKED_FROM),
          "it fails its checksum");
      int version = readInt();
      if (version != VERSION) {
        throw new UnsupportedException(
            "it is of version %d, and this release of Eddy reads version %d"
                .formatted(version, VERSION));
      }
      long id = readLong();
      LogStart start = new LogStart(readLong(), readLong(), readLong());
      long synced = readLong();
      LiveSchema schema = readSchema(limits);
      List<Entry> parts = new ArrayList<>();
      for (int left = readInt(); left > 0; left--) {
        parts.add(new Entry(readLong(), readLong(), readLong(), readLong()));
      }
      manifest = new Manifest(id, schema, start, synced, List.copyOf(parts));
    }

    public Manifest manifest() {
      return manifest;
    }

    private Span take(long length) {
      Corrupt.unless(length >= 0 && length <= bytes.length() - at, "it ends too soon");
      at += length;
      return new Span().wrap(bytes, at - length, length);
    }

    private long readLong() {
      return take(8).getLong(0);
    }

    private int readInt() {
      return take(4).getInt(0);
    }

    private LiveSchema readSchema(Limits limits) {
      Type row = TypeReader.read(new FlatBuffer(take(readLong())), limits);
      Corrupt.unless(row.shape() == Shape.STRUCT, "its rows are not structs");
      Fields columns = row.fields();
      List<Integer> key = new ArrayList<>();
      for (int left = readInt(); left > 0; left--) {
        key.add(Objects.checkIndex(readInt(), columns.size()));
      }
      List<SortColumn> order = new ArrayList<>();
      for (int left = readInt(); left > 0; left--) {
        int entry = readInt();
        order.add(
            new SortColumn(Objects.checkIndex(entry >>> 1, columns.size()), (entry & 1) != 0));
      }
      int newestBy = readInt();
      int time = readInt();
      int period = readInt();
      Partitioner partitioner =
          time < 0
              ? null
              : new Partitioner(time, columns.type(time).unit(), Partitioner.PERIODS.get(period));
      return new LiveSchema(columns, List.copyOf(key), List.copyOf(order), newestBy, partitioner);
    }

    /// Sets the bits of the parts' rows, for a table with a key. Call it once.
    public void restore(Endings endings) {
      int first = 0;
      for (Entry part : manifest.parts()) {
        readRows(endings.ended(), first, (int) part.rowCount());
        readRows(endings.tombstones(), first, (int) part.rowCount());
        first += (int) part.rowCount();
      }
    }

    private void readRows(Mask set, int first, int rows) {
      int count = readInt();
      if (!isListed(count, rows)) {
        set.copy(first, take(Mask.byteSize(rows)), 0, rows);
        return;
      }
      Span listed = take(4L * count);
      for (int i = 0; i < count; i++) {
        set.set(first + Objects.checkIndex(listed.getInt(4L * i), rows));
      }
    }
  }
}
