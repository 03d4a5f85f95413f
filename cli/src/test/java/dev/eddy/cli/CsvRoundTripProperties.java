package dev.eddy.cli;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.cli.text.CsvWriter;
import dev.eddy.cli.text.Formulas;
import dev.eddy.cli.text.JsonLinesWriter;
import dev.eddy.csv.CsvInput;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.memory.print.RowWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AfterProperty;

/// Random tables, written as exact CSV and read back with nothing given but types and null text.
class CsvRoundTripProperties {
  private static final List<String> NULL_TEXTS =
      List.of("", "", "", "", "NA", "\\N", "NULL", "0", "-", "#N/A", "true", "no value");

  /// Names and text are made of these, which all mean something to a reader of CSV.
  private static final List<String> PIECES =
      List.of(
          "",
          " ",
          "\t",
          "\n",
          "\r",
          "\r\n",
          "\n\t",
          ",",
          ", ",
          ";",
          "|",
          "\"",
          "\"\"",
          "'",
          "\\",
          "\\\\",
          "\\\"",
          "\\N",
          "\\n",
          "\0",
          "\ufeff",
          "\ufffd",
          "\uffff",
          "\u00a0",
          "\u2003",
          "#",
          "# ",
          "sep=",
          "sep=;",
          "```",
          "=1",
          "a",
          "a",
          "b",
          "x y",
          "é",
          "😀",
          "NA",
          "NULL",
          "-",
          "NaN",
          "true",
          "Total",
          "column1",
          "0",
          "1",
          "2",
          "1 2",
          "1,5",
          "007",
          "2023",
          "2024",
          "2024-01-31",
          "10:00",
          "a@b.c");

  private static final List<DataType> TYPES =
      List.of(
          DataType.bool(),
          DataType.i8(),
          DataType.i64(),
          DataType.u64(),
          DataType.f32(),
          DataType.f64(),
          DataType.decimal(18, 3),
          DataType.date(),
          DataType.time(NANOSECONDS),
          DataType.timestamp(NANOSECONDS),
          DataType.timestamp(MICROSECONDS, "Europe/Paris"),
          DataType.uuid(),
          DataType.binary());

  private final Eddy eddy = Eddy.builder().simd(false).ioUring(false).build();
  private final Path file = Files.createTempFile("table", ".csv");

  CsvRoundTripProperties() throws IOException {}

  @AfterProperty
  void cleanUp() throws IOException {
    eddy.close();
    Files.delete(file);
  }

  @Property(tries = 500, shrinking = ShrinkingMode.OFF)
  void aTableComesBack(@ForAll Random random) throws IOException {
    Schema schema = schema(random);
    String nullText = pick(NULL_TEXTS, random);
    char separator = ",,\t\t;|".charAt(random.nextInt(6));
    CsvWriter.Style style = new CsvWriter.Style(separator, nullText, Formulas.EXACT);
    try (Table table = table(schema, writer -> fill(writer, nullText, random))) {
      String rows = print(table, JsonLinesWriter::new);
      String csv;
      try {
        csv = print(table, (columns, out) -> new CsvWriter(columns, out, style));
      } catch (BadQueryException e) {
        assertThat(e).hasMessageContaining("--null");
        assertThat(nullText).isEmpty();
        assertThat(rows.lines()).anyMatch(row -> row.split(":null[,}]").length == schema.size());
        return;
      }
      CsvInput.Builder options = CsvInput.builder(List.of(Files.writeString(file, csv)));
      if (!nullText.isEmpty()) {
        options.nullText(nullText);
      }
      try {
        assertSameShapeWithoutTypes(table, options);
        for (int i = 0; i < schema.size(); i++) {
          options.type(schema.name(i), schema.type(i));
        }
        try (Table back = read(options)) {
          assertThat(back.schema()).isEqualTo(schema);
          assertThat(print(back, JsonLinesWriter::new)).isEqualTo(rows);
        }
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("with \"" + nullText + "\" for null:\n" + csv, e);
      }
    }
  }

  @Tag("slow")
  @Property(tries = 10_000, shrinking = ShrinkingMode.OFF)
  void manyMoreComeBack(@ForAll Random random) throws IOException {
    aTableComesBack(random);
  }

  private void assertSameShapeWithoutTypes(Table table, CsvInput.Builder options) {
    Schema schema = table.schema();
    if (IntStream.range(0, schema.size())
        .anyMatch(i -> schema.name(i).matches("(?s).*(\\d,|,\\d).*"))) {
      // A name such as "1,5" needs the quotes that would otherwise show it to be a name.
      return;
    }
    try (Table back = read(options)) {
      assertThat(back.rowCount()).isEqualTo(table.rowCount());
      assertThat(back.schema().size()).isEqualTo(schema.size());
      for (int i = 0; i < schema.size(); i++) {
        assertThat(back.schema().name(i)).isEqualTo(schema.name(i));
      }
    } catch (BadQueryException e) {
      assertThat(e.getMessage())
          .contains(table.rowCount() == 0 ? "may be a header" : "or keep the text with");
    }
  }

  private Table read(CsvInput.Builder options) {
    try (CsvInput input = options.open()) {
      return table(input.schema(), writer -> input.copyTo(writer, _ -> {}));
    }
  }

  private static Schema schema(Random random) {
    Set<String> names = new LinkedHashSet<>();
    for (int count = 1 + random.nextInt(4); names.size() < count; ) {
      names.add(random.nextInt(3) == 0 ? "c" + names.size() : text(random));
    }
    Schema.Builder schema = Schema.builder();
    for (String name : names) {
      DataType type = random.nextBoolean() ? DataType.utf8() : pick(TYPES, random);
      schema.add(name, type.nullable());
    }
    return schema.build();
  }

  private static void fill(TableWriter writer, String nullText, Random random) {
    Schema schema = writer.schema();
    for (int rows = random.nextInt(6); rows > 0; rows--) {
      int kind = random.nextInt(8);
      for (int i = 0; i < schema.size(); i++) {
        if (kind == 0 || (kind > 1 && random.nextInt(5) == 0)) {
          writer.setNull(i);
        } else if (schema.type(i).kind() != DataType.Kind.UTF8) {
          setValue(writer, i, random);
        } else if (kind == 1) {
          writer.setString(i, schema.name(i));
        } else {
          writer.setString(i, random.nextInt(8) == 0 ? nullText : text(random));
        }
      }
      writer.endRow();
    }
  }

  private static void setValue(TableWriter writer, int i, Random random) {
    DataType type = writer.schema().type(i);
    long bits = random.nextBoolean() ? random.nextInt(3) : random.nextLong() >> random.nextInt(64);
    switch (type.kind()) {
      case BOOL -> writer.setBoolean(i, random.nextBoolean());
      case I8 -> writer.setLong(i, (byte) bits);
      case F32 -> writer.setDouble(i, Float.intBitsToFloat((int) bits));
      case F64 -> writer.setDouble(i, Double.longBitsToDouble(bits));
      case DECIMAL -> writer.setDecimal(i, bits / 10, 3);
      case DATE -> writer.setDate(i, bits % 5_000_000);
      case TIME -> writer.setTime(i, Math.floorMod(bits, 86_400_000_000_000L), NANOSECONDS);
      case TIMESTAMP -> writer.setTimestamp(i, bits, type.unit());
      case UUID -> writer.setUuid(i, bits, random.nextLong());
      case BINARY -> writer.setBytes(i, text(random).getBytes(StandardCharsets.UTF_16LE));
      default -> writer.setLong(i, bits);
    }
  }

  private static String text(Random random) {
    StringBuilder text = new StringBuilder(pick(PIECES, random));
    while (random.nextInt(5) < 2) {
      text.append(pick(PIECES, random));
    }
    return text.toString();
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Table table(Schema schema, Consumer<TableWriter> rows) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TableWriter writer = eddy.write(Channels.newChannel(bytes), schema).open()) {
      rows.accept(writer);
      writer.commit();
    }
    return eddy.open(MemorySegment.ofArray(bytes.toByteArray()));
  }

  private static String print(Table table, BiFunction<Schema, OutputStream, RowWriter> format)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RowWriter writer = format.apply(table.schema(), out);
    try (Cursor cursor = table.select().prepare().cursor().execute()) {
      while (cursor.next()) {
        writer.write(cursor.batch());
      }
    }
    writer.finish();
    return out.toString(StandardCharsets.UTF_8);
  }
}
