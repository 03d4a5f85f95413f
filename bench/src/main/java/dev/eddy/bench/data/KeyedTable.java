package dev.eddy.bench.data;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Made-up tables that are read by key, in which each row follows from its number. Keys are in no
/// order. The floats are scores, counts, amounts and rare events, in turn.
public enum KeyedTable {
  F8(Key.LONG, 8),
  F32(Key.LONG, 32),
  F200(Key.LONG, 200),
  TEXT_KEY(Key.TEXT, 32),
  TWO_KEYS(Key.PAIR, 32),
  /// It also has a text and an embedding.
  MIXED(Key.LONG, 8),
  /// As [#F32], with the index stored in the file.
  STORED(Key.LONG, 32);

  public enum Key {
    LONG("id"),
    TEXT("id"),
    /// An i32 and an i64.
    PAIR("tenant", "id");

    public final List<String> columns;

    Key(String... columns) {
      this.columns = List.of(columns);
    }

    public String[] laterColumns() {
      return columns.stream().skip(1).toArray(String[]::new);
    }
  }

  public static final int DIMENSIONS = 64;

  /// Room for any key, and for any row.
  public static final int MOST_BYTES = 1024;

  private static final int TENANTS = 50;

  public final Key key;
  public final int floats;

  KeyedTable(Key key, int floats) {
    this.key = key;
    this.floats = floats;
  }

  public static long rowCount(double scale) {
    return Math.round(2_000_000 * scale);
  }

  public static long id(long row) {
    return Dice.mix(row + 1);
  }

  public static int tenant(long row) {
    return (int) (row % TENANTS);
  }

  /// The columns that are not the key.
  public String[] valueColumns() {
    return Stream.concat(
            IntStream.range(0, floats).mapToObj(i -> "f" + i),
            this == MIXED ? Stream.of("name", "embedding") : Stream.of())
        .toArray(String[]::new);
  }

  /// Fills `out` with a row's key, as a key-value store has it.
  public ByteBuffer key(long row, StringBuilder text, ByteBuffer out) {
    out.clear();
    switch (key) {
      case LONG -> out.putLong(id(row));
      case PAIR -> out.putInt(tenant(row)).putLong(id(row));
      case TEXT -> putAscii(Features.id(row, text), out);
    }
    return out.flip();
  }

  private static void putAscii(CharSequence text, ByteBuffer out) {
    for (int i = 0; i < text.length(); i++) {
      out.put((byte) text.charAt(i));
    }
  }

  /// Fills a little-endian buffer with a row's other columns: the floats, and then any embedding
  /// and text.
  public ByteBuffer value(long row, ByteBuffer out) {
    Dice dice = new Dice(row);
    out.clear();
    for (int i = 0; i < floats; i++) {
      out.putFloat(Features.value(i, dice));
    }
    if (this == MIXED) {
      for (int i = 0; i < DIMENSIONS; i++) {
        out.putFloat(dice.fraction() - 0.5f);
      }
      putAscii("customer " + row + " of " + "branch ".repeat(dice.below(4)) + dice.below(500), out);
    }
    return out.flip();
  }

  void write(Path file, double scale) {
    try (Eddy eddy = Eddy.builder().memoryLimit(4L << 30).build()) {
      WriteOptions options = eddy.write(file, schema());
      TableWriter writer = (this == STORED ? options.index("id") : options).open();
      ByteBuffer value = ByteBuffer.allocate(MOST_BYTES).order(ByteOrder.LITTLE_ENDIAN);
      StringBuilder text = new StringBuilder();
      for (long row = 0; row < rowCount(scale); row++) {
        switch (key) {
          case LONG -> writer.setLong(0, id(row));
          case PAIR -> writer.setLong(0, tenant(row)).setLong(1, id(row));
          case TEXT -> writer.setString(0, Features.id(row, text));
        }
        setValues(writer, value(row, value));
        writer.endRow();
      }
      writer.commit();
    }
  }

  private void setValues(TableWriter writer, ByteBuffer value) {
    int column = key.columns.size();
    for (int i = 0; i < floats; i++) {
      writer.setDouble(column++, value.getFloat());
    }
    if (this == MIXED) {
      writer.beginList(column + 1);
      for (int i = 0; i < DIMENSIONS; i++) {
        writer.setDouble(i, value.getFloat());
      }
      writer
          .endList()
          .setString(
              column, value.array(), value.arrayOffset() + value.position(), value.remaining());
    }
  }

  private Schema schema() {
    Schema.Builder schema = Schema.builder();
    if (key == Key.PAIR) {
      schema.add("tenant", DataType.i32());
    }
    schema.add("id", key == Key.TEXT ? DataType.utf8() : DataType.i64());
    IntStream.range(0, floats).forEach(i -> schema.add("f" + i, DataType.f32()));
    if (this == MIXED) {
      schema.add("name", DataType.utf8()).add("embedding", DataType.list(DataType.f32()));
    }
    return schema.build();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
