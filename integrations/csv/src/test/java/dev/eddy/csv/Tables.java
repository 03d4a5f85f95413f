package dev.eddy.csv;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Consumer;

/// Writes rows to a Vortex file in memory, and gives them back as text.
final class Tables {
  private static final Eddy EDDY = Eddy.builder().simd(false).ioUring(false).build();

  private Tables() {}

  static List<String> rows(CsvInput input) {
    List<Double> progress = new ArrayList<>();
    List<String> rows =
        rows(
            input.schema(),
            writer -> assertThat(input.copyTo(writer, progress::add)).isEqualTo(writer.rowCount()));
    assertThat(progress).isNotEmpty().isSorted().allMatch(share -> share >= 0 && share <= 1);
    return rows;
  }

  /// The rows are JSON, with single quotes for double ones.
  static List<String> rows(Schema schema, Consumer<TableWriter> fill) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TableWriter writer = EDDY.write(Channels.newChannel(bytes), schema).open()) {
      fill.accept(writer);
      writer.commit();
    }
    List<String> rows = new ArrayList<>();
    try (Table table = EDDY.open(MemorySegment.ofArray(bytes.toByteArray()));
        Cursor cursor = table.select().prepare().cursor().execute()) {
      while (cursor.next()) {
        for (int row = 0; row < cursor.batch().rowCount(); row++) {
          StringJoiner cells = new StringJoiner(",", "{", "}");
          for (int i = 0; i < schema.size(); i++) {
            Column column = cursor.batch().column(i);
            cells.add(quote(schema.name(i)) + ":" + (column.isNull(row) ? null : of(column, row)));
          }
          rows.add(cells.toString());
        }
      }
    }
    return rows;
  }

  private static Object of(Column column, int row) {
    DataType type = column.type();
    return switch (type.kind()) {
      case BOOL -> column.asBooleans().get(row);
      case U64 -> Long.toUnsignedString(column.asLongs().get(row));
      case F16, F32 -> column.asFloats().get(row);
      case F64 -> column.asDoubles().get(row);
      case DECIMAL -> column.asDecimals().getBigDecimal(row).toPlainString();
      case UTF8 -> quote(new String(column.asBinaries().getBytes(row), StandardCharsets.UTF_8));
      case BINARY -> quote(Base64.getEncoder().encodeToString(column.asBinaries().getBytes(row)));
      case UUID -> {
        ByteBuffer bytes = ByteBuffer.wrap(column.asBinaries().getBytes(row));
        yield quote(new UUID(bytes.getLong(), bytes.getLong()));
      }
      case DATE -> quote(LocalDate.ofEpochDay(type.unit().toDays(column.asLongs().get(row))));
      case TIME -> {
        long nanos = type.unit().toNanos(column.asLongs().get(row));
        yield quote(ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(nanos)));
      }
      case TIMESTAMP -> {
        long ticks = column.asLongs().get(row);
        long perSecond = type.unit().convert(1, SECONDS);
        int nanos = (int) type.unit().toNanos(Math.floorMod(ticks, perSecond));
        LocalDateTime time =
            LocalDateTime.ofEpochSecond(Math.floorDiv(ticks, perSecond), nanos, ZoneOffset.UTC);
        yield quote(ISO_LOCAL_DATE_TIME.format(time) + (type.zone() == null ? "" : "Z"));
      }
      default -> column.asLongs().get(row);
    };
  }

  private static String quote(Object value) {
    String text = value.toString().replace("\\", "\\\\").replace("\"", "\\'");
    return "'" + text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t") + "'";
  }
}
