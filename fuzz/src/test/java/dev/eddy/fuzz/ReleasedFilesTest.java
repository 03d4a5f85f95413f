package dev.eddy.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Appender;
import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.LiveTable;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.io.verify.Report;
import dev.eddy.io.verify.Verifier;
import dev.eddy.memory.type.Type;
import dev.eddy.table.live.Manifest;
import dev.eddy.testkit.tables.NormalForm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Files that a release wrote open whole. Each release's `rows.txt` lists them, with a digest of
/// the rows that they were written from.
class ReleasedFilesTest {
  private static final Path RELEASED = Path.of("released");
  private static final Path RELEASED_LIVE = Path.of("released-live");
  private static final Path SOURCES = Path.of("src/test/releases/0.95.0");

  static List<Path> releases() throws IOException {
    try (Stream<Path> folders = Files.list(RELEASED)) {
      List<Path> releases = folders.sorted().toList();
      assertThat(releases).isNotEmpty();
      return releases;
    }
  }

  /// Copies the reference's samples, which hold every type and lead to every encoding.
  @BeforeAll
  static void recordANewRelease() throws Exception {
    String version = System.getProperty("eddy.release");
    if (version == null) {
      return;
    }
    Path release = RELEASED.resolve(version);
    List<String> lines = new ArrayList<>();
    for (String name :
        List.of(
            "types-default",
            "shapes-default",
            "shapes-compact",
            "chunks-default",
            "empty-default")) {
      String file = name + ".vortex";
      try (Eddy eddy = Eddy.create()) {
        Table source = eddy.open(SOURCES.resolve(file));
        Cursor cursor = source.select(writable(source.schema())).prepare().cursor().execute();
        WriteOptions options =
            eddy.write(release.resolve(file), cursor.schema()).compact(name.endsWith("compact"));
        if (name.startsWith("types")) {
          addIndexes(options, cursor.schema());
        }
        TableWriter writer = options.open();
        while (cursor.next()) {
          writer.append(cursor.batch());
        }
        writer.commit();
        lines.add(file + " " + digest(cursor));
      }
    }
    Files.write(release.resolve("rows.txt"), lines);
  }

  /// Two keys that between them have every kind of column. The verifier compares them with the
  /// rows.
  private static void addIndexes(WriteOptions options, Schema schema) {
    Map<DataType.Kind, String> byKind = new TreeMap<>();
    for (int i = 0; i < schema.size(); i++) {
      if (KeyFormat.supports((Type) schema.type(i))) {
        byKind.putIfAbsent(schema.type(i).kind(), schema.name(i));
      }
    }
    List<String> names = List.copyOf(byKind.values());
    options
        .index(names.getFirst())
        .index(names.getLast(), names.subList(0, names.size() - 1).toArray(String[]::new));
  }

  private static String[] writable(Schema schema) {
    return IntStream.range(0, schema.size())
        .mapToObj(schema::name)
        .filter(name -> !name.equals("map") && !name.equals("variant"))
        .toArray(String[]::new);
  }

  @Test
  void everyReleasesFilesAreSoundAndHoldTheirRows() throws Exception {
    for (Path release : releases()) {
      List<String> lines = Files.readAllLines(release.resolve("rows.txt"));
      assertThat(lines).isNotEmpty();
      for (String line : lines) {
        Path file = release.resolve(line.split(" ")[0]);
        try (Eddy eddy = Eddy.create()) {
          Table table = eddy.open(file);
          Report report = Verifier.verify(Internals.file(table));
          assertThat(report.problems()).as("%s", file).isEmpty();
          assertThat(report.hasChecksums()).as("%s", file).isTrue();
          assertThat(digest(table.select().prepare().cursor()))
              .as("%s", file)
              .isEqualTo(line.split(" ")[1]);
        }
      }
    }
  }

  private static String digest(Cursor cursor) throws Exception {
    String text = cursor.schema() + "\n" + String.join("\n", NormalForm.rows(cursor.execute()));
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
  }

  /// Writes a folder with files, ended rows, tombstones and a log, from the reference's sample of
  /// every type.
  @BeforeAll
  static void recordANewLiveFormat() throws Exception {
    if (!Boolean.getBoolean("eddy.recordLive")) {
      return;
    }
    Path version = RELEASED_LIVE.resolve(String.valueOf(Manifest.VERSION));
    try (Eddy eddy = Eddy.create()) {
      Table source = eddy.open(SOURCES.resolve("types-default.vortex"));
      Stream<String> own =
          Stream.of(
              "row_index() % 20 AS live_key",
              "row_index() * 7 % 50 AS live_version",
              "DATE '2026-01-01' + (row_index() % 2)::i32 AS live_day");
      Cursor cursor =
          source
              .select(
                  Stream.concat(own, Stream.of(writable(source.schema()))).toArray(String[]::new))
              .prepare()
              .cursor();
      LiveTable table =
          eddy.live(version.resolve("table"), cursor.schema())
              .key("live_key")
              .sortBy("live_version DESC")
              .newestBy("live_version")
              .partitionBy("live_day", ChronoUnit.DAYS)
              .open();
      Appender in = table.appender();
      for (int round = 0; round < 2; round++) {
        table.seal();
        for (cursor.execute(20 * round, 20 + 10 * round); cursor.next(); ) {
          in.append(cursor.batch());
        }
        in.setLong(0, 15 + round).setLong(1, 99).setDate(2, 20_454).deleteRow().commit(round);
      }
      Files.writeString(version.resolve("rows.txt"), digestByKey(table.select()));
    }
  }

  private static String digestByKey(Select rows) throws Exception {
    return digest(rows.orderBy("live_key").prepare().cursor());
  }

  @Test
  void everyLiveFormatOpensWholeAndGoesOn(@TempDir Path copies) throws Exception {
    for (int number = 1; number <= Manifest.VERSION; number++) {
      Path version = RELEASED_LIVE.resolve(String.valueOf(number));
      String expected = Files.readString(version.resolve("rows.txt"));
      Path copy = Files.createDirectory(copies.resolve("v" + number));
      try (Stream<Path> files = Files.list(version.resolve("table"))) {
        for (Path file : files.toList()) {
          Files.copy(file, copy.resolve(file.getFileName()));
        }
      }
      try (Eddy eddy = Eddy.create()) {
        Table read = eddy.open(copy);
        assertThat(digestByKey(read.select())).isEqualTo(expected);
        LiveTable table = eddy.live(copy, read.schema()).open();
        assertThat(table.position()).isEqualTo(1);
        assertThat(table.stats().files()).isPositive();
        assertThat(table.stats().tailRows()).isPositive();
        table.seal();
        assertThat(digestByKey(table.select())).isEqualTo(expected);
      }
    }
  }
}
