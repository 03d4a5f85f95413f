package dev.eddy.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// One table, saved in many ways.
class CsvVariantsTest extends CsvFixture {
  private static final String CLEAN =
      """
      city,zip,day,price,qty,paid
      Zürich,00501,2024-01-31,1234.5,3,true
      "Paris, ""XV\""",75015,2024-02-01,-0.25,,false
      "Two
      lines",10115,2024-12-05,12.0,1200,true
      """;
  private static final String SEMICOLONS = CLEAN.replaceAll(",(?! )", ";");

  private static void assertIsTheCleanTable(Read table) {
    assertThat(table.schema())
        .isEqualTo("{city: utf8, zip: utf8, day: date, price: f64, qty: i64, paid: bool}");
    assertThat(table.rows())
        .containsExactly(
            "{'city':'Zürich','zip':'00501','day':'2024-01-31','price':1234.5,'qty':3,'paid':true}",
            "{'city':'Paris, \\'XV\\'','zip':'75015','day':'2024-02-01','price':-0.25,'qty':null,'paid':false}",
            "{'city':'Two\\nlines','zip':'10115','day':'2024-12-05','price':12.0,'qty':1200,'paid':true}");
  }

  private static String ends(String text, String end) {
    return text.replaceAll("(?<!Two)\n", end);
  }

  private static String dates(String replacement) {
    return CLEAN.replaceAll("(2024)-(..)-(..)", replacement);
  }

  static Stream<Arguments> quietVariants() {
    String commas = SEMICOLONS.replace('.', ',');
    return Stream.of(
        arguments("clean", CLEAN),
        arguments("semicolons", SEMICOLONS),
        arguments("tabs", SEMICOLONS.replace(';', '\t')),
        arguments("bars", SEMICOLONS.replace(';', '|')),
        arguments("a sep line", "sep=~\r\n" + SEMICOLONS.replace(';', '~')),
        arguments("a space after each separator", SEMICOLONS.replace(";", ", ")),
        arguments("aligned columns", SEMICOLONS.replace(";", "  |  ")),
        arguments("CRLF", ends(CLEAN, "\r\n")),
        arguments("CR", ends(CLEAN, "\r")),
        arguments("no last line end", CLEAN.strip()),
        arguments("blank lines", "\n" + ends(CLEAN, "\n\n  \n")),
        arguments("a separator after each row", ends(CLEAN, ",\n")),
        arguments("a separator after each row but the header", CLEAN.replaceAll("e\n", "e,\n")),
        arguments("an empty first column", "," + ends(CLEAN.strip(), "\n,")),
        arguments("spaces after the names", CLEAN.replace("city,zip", "city ,zip ")),
        arguments("spaces around a number", CLEAN.replace(",3,", ", 3 ,")),
        arguments(
            "quotes around all", CLEAN.replaceAll("(?<=^|,|d\n|e\n)([-\\w.ü]*)(?=,|\n)", "\"$1\"")),
        arguments("decimal commas", commas),
        arguments(
            "points between thousands", commas.replace("1234", "1.234").replace("1200", "1.200")),
        arguments(
            "spaces between thousands",
            commas.replace("1234", "1\u00a0234").replace("1200", "1 200")),
        arguments(
            "commas between thousands",
            CLEAN.replace("1234.5", "\"1,234.5\"").replace("1200", "\"1,200\"")),
        arguments("apostrophes between thousands", CLEAN.replace("1234", "1'234")),
        arguments("exponents", CLEAN.replace("1234.5", "1.2345E+03")),
        arguments("a typographic minus", CLEAN.replace("-0.25", "\u22120.25")),
        arguments("a trailing minus", CLEAN.replace("-0.25", "0.25-")),
        arguments("brackets for a minus", CLEAN.replace("-0.25", "(0.25)")),
        arguments("capitals", CLEAN.replace("true", "TRUE").replace("false", "False")),
        arguments("the day first", dates("$3/$2/$1")),
        arguments("the month first", dates("$2/$3/$1")),
        arguments("dates with points", dates("$3.$2.$1")),
        arguments("dates with slashes", dates("$1/$2/$3")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("quietVariants")
  void givesTheCleanTable(String name, String text) {
    Read table = read(text);
    assertIsTheCleanTable(table);
    assertThat(table.notes()).isEmpty();
  }

  static Stream<Arguments> notedVariants() {
    String title = "t.csv, line 1: \"Sales\" is taken for a title, and the table to start on line ";
    return Stream.of(
        arguments("Sales\n" + CLEAN, title + 2),
        arguments("Sales,,,,,\n,,,,,\n" + CLEAN, title + 3),
        arguments("Sales, by city\nExported,2024-12-06\n\n" + SEMICOLONS, "start on line 4"),
        arguments("```csv\n" + CLEAN + "```\n", "start on line 2"),
        arguments("Sales,,,Amounts,,\n" + CLEAN, title + 2),
        arguments("# Sales\n# From: a, b\n# c\n# d\n# e\n" + CLEAN, "start on line 6"),
        arguments(CLEAN + ",,,,,\n,,,,,\n", "t.csv, line 6: an empty row is left out, with 1 more"),
        arguments(
            CLEAN.replace("false\n", "false\ncity,zip,day,price,qty,paid\n"),
            "line 4: a repeat of the header"),
        arguments(CLEAN.replace(",,", ",N/A,"), "line 3, column \"qty\": \"N/A\" is read as null."),
        arguments(CLEAN.replace(",,", ",#DIV/0!,"), "\"#DIV/0!\" is read as null."),
        arguments(
            CLEAN.replaceAll("(-?\\d+)\\.(\\d+)", "\"$1,$2\""),
            "\"1234,5\" is read with a decimal comma"),
        arguments(dates("$2/$3/24"), "\"01/31/24\" is read with its year last"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("notedVariants")
  void givesTheCleanTableWithANote(String text, String note) {
    Read table = read(text);
    assertIsTheCleanTable(table);
    assertThat(table.notes()).singleElement().asString().contains(note);
  }

  @Test
  void aCodeFenceIsLeftOutAroundTextAndAroundOneColumn() {
    assertThat(read("```tsv\na\tb\nx\ty\n```\n").rows()).containsExactly("{'a':'x','b':'y'}");
    assertThat(read("```csv\na\n1\n```\n").rows()).containsExactly("{'a':1}");
  }

  private CsvInput.Builder encoded(String text, String encoding) {
    return CsvInput.builder(List.of(save("t.csv", text.getBytes(Charset.forName(encoding)))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
    assertIsTheCleanTable(read(encoded("\ufeff" + CLEAN, encoding)));
    byte[] zipped = gzip(("\ufeffsep=;\n" + SEMICOLONS).getBytes(Charset.forName(encoding)));
    assertIsTheCleanTable(read(CsvInput.builder(List.of(save("t.csv.gz", zipped)))));
  }

  @ParameterizedTest
  @CsvSource({
    "windows-1250, Łódź, 3",
    "ISO-8859-2, Plzeň, 3",
    "windows-1252, Zürich, 3",
    "windows-1251, Москва, 3",
    "Shift_JIS, 東京, 3",
    "UTF-16LE, Paris, 1",
    "UTF-16BE, Paris, 1",
    "UTF-32LE, Paris, 1"
  })
  void anyOtherEncodingMustBeNamed(String encoding, String town, int line) {
    for (String header : List.of("id,town", "\"id\",\"town\"")) {
      CsvInput.Builder file = encoded(header + "\n1,Oslo\n2," + town, encoding);
      assertThat(refusal(file))
          .contains("t.csv, line " + line + ": the text is not valid UTF-8", "encoding(");
      assertThat(read(file.encoding(Charset.forName(encoding))).rows())
          .containsExactly("{'id':1,'town':'Oslo'}", "{'id':2,'town':'" + town + "'}");
    }
  }

  @Test
  void aBadByteIsFoundOnItsLine() {
    assertThat(refusal(encoded("a\n" + "x\r\n".repeat(50_000) + "\"x\né\"\n", "windows-1252")))
        .contains("line 50003: the text is not valid UTF-8");
    // These are the bytes of a UTF-8 mark, which outranks the encoding that is given.
    assertThat(refusal(encoded("ï»¿a\nx\né\n", "ISO-8859-1").encoding(ISO_8859_1)))
        .contains("line 3", "encoding(");
  }

  @Test
  void aReplacementCharacterIsTextButHidesNoBadByte() {
    assertThat(read("a\n\ufffd\n").rows()).containsExactly("{'a':'\ufffd'}");
    assertThat(refusal(encoded("a\nï¿½\né\n", "ISO-8859-1"))).contains("line 3", "encoding(");
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(bytes);
    }
    return zipped.toByteArray();
  }
}
