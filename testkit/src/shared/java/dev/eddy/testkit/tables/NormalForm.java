package dev.eddy.testkit.tables;

import dev.eddy.Cursor;
import dev.eddy.data.Column;
import dev.eddy.data.Columns;
import dev.eddy.data.DataType;
import dev.eddy.data.ListColumn;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/// Writes rows as JSON in which equal values have equal text, with floats as their bits.
public final class NormalForm {
  private NormalForm() {}

  public static String of(Columns columns, int row) {
    StringBuilder text = new StringBuilder();
    object(columns, row, text);
    return text.toString();
  }

  /// The remaining rows of an execution.
  public static List<String> rows(Cursor cursor) {
    List<String> rows = new ArrayList<>();
    while (cursor.next()) {
      for (int row = 0; row < cursor.batch().rowCount(); row++) {
        rows.add(of(cursor.batch(), row));
      }
    }
    return rows;
  }

  private static void object(Columns columns, int row, StringBuilder text) {
    text.append('{');
    for (int i = 0; i < columns.schema().size(); i++) {
      quote(columns.schema().name(i), text.append(i == 0 ? "" : ","));
      value(columns.column(i), row, text.append(':'));
    }
    text.append('}');
  }

  private static void value(Column column, int row, StringBuilder text) {
    if (column.isNull(row)) {
      text.append("null");
      return;
    }
    switch (column.type().kind()) {
      case BOOL -> text.append(column.asBooleans().get(row));
      case U64 -> text.append(Long.toUnsignedString(column.asLongs().get(row)));
      case U8, U16, U32, I8, I16, I32, I64 -> text.append(column.asLongs().get(row));
      case DECIMAL -> text.append(column.asDecimals().getBigDecimal(row).toPlainString());
      case STRUCT -> object(column.asStructs(), row, text);
      case VARIANT -> text.append(column.asStrings().getString(row));
      case LIST, FIXED_SIZE_LIST, MAP -> {
        ListColumn lists = column.asLists();
        text.append('[');
        for (int i = 0; i < lists.length(row); i++) {
          value(lists.elements(), lists.offset(row) + i, text.append(i == 0 ? "" : ","));
        }
        text.append(']');
      }
      default -> quote(string(column, row), text);
    }
  }

  private static String string(Column column, int row) {
    DataType type = column.type();
    return switch (type.kind()) {
      case F16, F32, F64 -> floatBits(type, column.asDoubles().get(row));
      case UTF8 -> column.asStrings().getString(row);
      case BINARY -> Base64.getEncoder().encodeToString(column.asBinaries().getBytes(row));
      case UUID -> {
        ByteBuffer bytes = ByteBuffer.wrap(column.asBinaries().getBytes(row));
        yield new UUID(bytes.getLong(), bytes.getLong()).toString();
      }
      case DATE ->
          LocalDate.ofEpochDay(
                  Math.floorDiv(column.asLongs().get(row), type.unit().convert(1, TimeUnit.DAYS)))
              .toString();
      case TIME ->
          DateTimeFormatter.ISO_LOCAL_TIME.format(
              LocalTime.ofNanoOfDay(type.unit().toNanos(column.asLongs().get(row))));
      case TIMESTAMP -> timestamp(type, column.asLongs().get(row));
      default -> throw new AssertionError(type);
    };
  }

  private static String floatBits(DataType type, double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    HexFormat hex = HexFormat.of();
    return "0x"
        + switch (type.kind()) {
          case F16 -> hex.toHexDigits(Float.floatToFloat16((float) value));
          case F32 -> hex.toHexDigits(Float.floatToRawIntBits((float) value));
          default -> hex.toHexDigits(Double.doubleToRawLongBits(value));
        };
  }

  private static String timestamp(DataType type, long ticks) {
    long perSecond = type.unit().convert(1, TimeUnit.SECONDS);
    int nanos = (int) type.unit().toNanos(Math.floorMod(ticks, perSecond));
    LocalDateTime time =
        LocalDateTime.ofEpochSecond(Math.floorDiv(ticks, perSecond), nanos, ZoneOffset.UTC);
    return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time) + (type.zone() == null ? "" : "Z");
  }

  private static void quote(String value, StringBuilder text) {
    text.append('"');
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      int escape = "\"\\\b\f\n\r\t".indexOf(c);
      if (escape >= 0) {
        text.append('\\').append("\"\\bfnrt".charAt(escape));
      } else if (c < ' ') {
        text.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        text.append(c);
      }
    }
    text.append('"');
  }
}
