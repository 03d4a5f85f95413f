package dev.eddy.memory.print;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.eddy.data.BinaryColumn;
import dev.eddy.data.Column;
import dev.eddy.data.Columns;
import dev.eddy.data.DataType;
import dev.eddy.data.DataType.Kind;
import dev.eddy.data.ListColumn;
import dev.eddy.data.Schema;
import dev.eddy.memory.text.BinaryFormatter;
import dev.eddy.memory.text.NumberFormatter;
import dev.eddy.memory.text.TemporalFormatter;
import dev.eddy.memory.text.TextBuffer;
import java.util.UUID;

/// The one spelling of each value of a type, which every output format starts from. It allocates
/// nothing for a value, and keeps scratch, so one thread only.
public final class ValueFormat {
  private static final int MAX_LONG_PRECISION = 18;

  private final Kind kind;
  private final NumberFormatter numbers;
  private final TextBuffer scratch;
  private final ValueFormat[] children;
  private final TextBuffer[] keys;
  private final int scale;
  private final boolean wide;
  private final boolean zoned;

  /// In a day for dates, and in a second for times and timestamps.
  private final long ticks;

  private ValueFormat(DataType type, NumberFormatter numbers, TextBuffer scratch) {
    this.numbers = numbers;
    this.scratch = scratch;
    kind = type.kind();
    scale = kind == Kind.DECIMAL ? type.scale() : 0;
    wide = kind == Kind.DECIMAL && type.precision() > MAX_LONG_PRECISION;
    zoned = kind == Kind.TIMESTAMP && type.zone() != null;
    ticks =
        switch (kind) {
          case DATE -> type.unit().convert(1, DAYS);
          case TIME, TIMESTAMP -> type.unit().convert(1, SECONDS);
          default -> 1;
        };
    children =
        switch (kind) {
          case STRUCT -> new ValueFormat[type.fields().size()];
          case LIST, FIXED_SIZE_LIST, MAP ->
              new ValueFormat[] {new ValueFormat(type.element(), numbers, scratch)};
          default -> new ValueFormat[0];
        };
    keys = new TextBuffer[kind == Kind.STRUCT ? children.length : 0];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = Json.key(type.fields().name(i));
      children[i] = new ValueFormat(type.fields().type(i), numbers, scratch);
    }
  }

  /// The format of whole rows, whose [#field]s are the formats of their columns.
  static ValueFormat ofRows(Schema schema) {
    return new ValueFormat(DataType.struct(schema), new NumberFormatter(), new TextBuffer());
  }

  public ValueFormat field(int index) {
    return children[index];
  }

  public boolean isNumber() {
    return switch (kind) {
      case U8, U16, U32, U64, I8, I16, I32, I64, F16, F32, F64, DECIMAL -> true;
      default -> false;
    };
  }

  /// Whether the file decides which characters a value has, and how many.
  public boolean isFreeText() {
    return switch (kind) {
      case UTF8, BINARY, VARIANT, STRUCT, LIST, FIXED_SIZE_LIST, MAP -> true;
      default -> false;
    };
  }

  /// Appends a value that is not null, without quotes or escapes. Structs and lists are JSON.
  public void plain(Column column, int row, TextBuffer out) {
    switch (kind) {
      case NULL, UNSUPPORTED -> {}
      case BOOL -> out.addAscii(column.asBooleans().get(row) ? "true" : "false");
      case I8, I16, I32, I64 -> out.addSigned(column.asLongs().get(row), 1);
      case U8, U16, U32, U64 -> out.addUnsigned(column.asLongs().get(row), 1);
      case F16 -> numbers.f16(column.asFloats().get(row), out);
      case F32 -> numbers.f32(column.asFloats().get(row), out);
      case F64 -> numbers.f64(column.asDoubles().get(row), out);
      case DECIMAL -> {
        if (wide) {
          numbers.decimal(column.asDecimals(), row, scale, out);
        } else {
          NumberFormatter.decimal(column.asLongs().get(row), scale, out);
        }
      }
      case DATE -> TemporalFormatter.date(Math.floorDiv(column.asLongs().get(row), ticks), out);
      case TIME -> TemporalFormatter.time(column.asLongs().get(row), ticks, out);
      case TIMESTAMP -> {
        TemporalFormatter.timestamp(column.asLongs().get(row), ticks, out);
        out.repeat('Z', zoned ? 1 : 0);
      }
      case UTF8, VARIANT -> out.add(column.asBinaries(), row);
      case BINARY -> base64(scratch.clear().add(column.asBinaries(), row), out);
      case UUID -> uuid(column.asBinaries(), row, out);
      case STRUCT -> object(column.asStructs(), row, out);
      case LIST, FIXED_SIZE_LIST, MAP -> array(column.asLists(), row, out);
    }
  }

  private void json(Column column, int row, TextBuffer out) {
    if (column.isNull(row)) {
      out.addAscii("null");
    } else if (isJsonString(column, row)) {
      int start = out.add('"').length();
      plain(column, row, out);
      if (kind == Kind.UTF8) {
        Json.escape(out, start, scratch);
      }
      out.add('"');
    } else {
      plain(column, row, out);
    }
  }

  private boolean isJsonString(Column column, int row) {
    return switch (kind) {
      case UTF8, BINARY, UUID, DATE, TIME, TIMESTAMP -> true;
      case F16, F32, F64 -> !Double.isFinite(column.asDoubles().get(row));
      default -> false;
    };
  }

  /// Appends a row or a struct as JSON.
  public void object(Columns fields, int row, TextBuffer out) {
    out.add('{');
    for (int i = 0; i < keys.length; i++) {
      if (i > 0) {
        out.add(',');
      }
      children[i].json(fields.column(i), row, out.add(keys[i]));
    }
    out.add('}');
  }

  private void array(ListColumn lists, int row, TextBuffer out) {
    out.add('[');
    for (int i = 0, first = lists.offset(row), count = lists.length(row); i < count; i++) {
      if (i > 0) {
        out.add(',');
      }
      children[0].json(lists.elements(), first + i, out);
    }
    out.add(']');
  }

  private static void uuid(BinaryColumn column, int row, TextBuffer out) {
    for (int i = 0; i < column.length(row); i++) {
      BinaryFormatter.uuidByte(i, column.byteAt(row, i), out);
    }
  }

  private static void base64(TextBuffer bytes, TextBuffer out) {
    for (int at = 0; at < bytes.length(); at += 3) {
      int count = Math.min(3, bytes.length() - at);
      int bits = 0;
      for (int i = 0; i < count; i++) {
        bits |= bytes.at(at + i) << (16 - 8 * i);
      }
      for (int i = 0; i < 4; i++) {
        out.add(BinaryFormatter.base64Digit(bits, count, i));
      }
    }
  }
}
