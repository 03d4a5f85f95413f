package dev.eddy.fuzz.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.testkit.Jvm;
import dev.eddy.testkit.objectstore.SeaweedFs;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The manual's Java examples compile and run, and its links lead somewhere.
class ManualTest {
  private static final Pattern EXAMPLE = Pattern.compile("(?s)```java\n(.*?)```");
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");

  private static final String IMPORTS =
      """
      import static dev.eddy.expr.Expr.*; import static java.nio.file.StandardOpenOption.*;
      import dev.eddy.*; import dev.eddy.arrow.*; import dev.eddy.chronicle.*; import dev.eddy.csv.*;
      import dev.eddy.data.*; import dev.eddy.http.*; import dev.eddy.parquet.*;
      import java.net.URI; import java.nio.channels.FileChannel; import java.nio.file.Path;
      import java.sql.ResultSet; import java.util.List; import java.util.Map;
      import java.time.Duration; import java.time.temporal.ChronoUnit; import java.util.concurrent.TimeUnit;
      import dev.eddy.jdbc.*; import dev.eddy.micrometer.*; import dev.eddy.s3.*; import com.zaxxer.hikari.*;
      import java.math.BigDecimal; import java.sql.Connection; import java.sql.DriverManager;
      import java.sql.PreparedStatement; import java.time.Instant; import java.util.Optional;
      import java.util.stream.Stream; import javax.sql.DataSource;
      import org.apache.arrow.c.ArrowArrayStream; import org.roaringbitmap.RoaringBitmap;
      """;

  @TempDir Path folder;

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      return Stream.concat(
              Stream.of("README", "CONTRIBUTING", "CHANGELOG")
                  .map(name -> Path.of("../" + name + ".md")),
              docs)
          .filter(page -> page.toString().endsWith(".md"))
          .sorted()
          .toList();
    }
  }

  /// Spark's own tests run the example of its page, and `bin/package --check` the tutorial.
  @Test
  @Tag("slow")
  void theExamplesRun() throws Exception {
    run(
        pages().stream()
            .filter(page -> !page.endsWith("spark.md") && !page.endsWith("tutorial.md"))
            .toList());
  }

  /// A guide says that its examples follow on from one another, and they then count as one.
  private static List<String> examplesIn(Path page) throws IOException {
    String text = Files.readString(page);
    List<String> examples = EXAMPLE.matcher(text).results().map(match -> match.group(1)).toList();
    return text.contains("examples follow on") ? List.of(String.join("", examples)) : examples;
  }

  /// Each example is the body of a class of its own, named for its page. They run in another JVM,
  /// since they name files in the working directory.
  private void run(List<Path> pages) throws Exception {
    List<String> names = new ArrayList<>();
    StringBuilder source = new StringBuilder(IMPORTS);
    for (Path page : pages) {
      for (String example : examplesIn(page)) {
        names.add(page.getFileName().toString().replaceAll("\\W", "_") + "_" + names.size());
        source.append(
            "class %s extends %s { protected void run() throws Exception {%n%s}}%n"
                .formatted(
                    names.getLast(),
                    Surroundings.class.getName(),
                    example.replace("\"https://example.com", "site + \"")));
      }
    }
    assertThat(names).isNotEmpty();
    String classPath = System.getProperty("java.class.path");
    Path file = Files.writeString(folder.resolve("Examples.java"), source);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, errors, errors, "-proc:none", "-cp", classPath, file.toString());
    assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
    Files.copy(
        Path.of("../cli/src/test/resources/dev/eddy/cli/people.parquet"),
        folder.resolve("trips.parquet"));

    Path log = folder.resolve("log");
    ProcessBuilder builder =
        Jvm.running(Surroundings.class, names.toArray())
            .with(System.getProperty("eddy.chronicle.jvmArgs").split(" "))
            .with("-XX:TieredStopAtLevel=1", "--add-opens=java.base/java.nio=ALL-UNNAMED")
            .onClassPath(folder + File.pathSeparator + classPath)
            .builder()
            .directory(folder.toFile())
            .redirectOutput(log.toFile());
    try (SeaweedFs s3 = new SeaweedFs(Files.createDirectory(folder.resolve("s3")))) {
      SeaweedFs.configure(builder.environment(), s3.port);
      Process process = builder.start();
      try {
        assertThat(process.waitFor(5, TimeUnit.MINUTES)).isTrue();
        assertThat(process.exitValue()).as(Files.readString(log)).isZero();
      } finally {
        process.destroyForcibly();
      }
    }
    // The results that the guides quote.
    assertThat(Files.readAllLines(log))
        .contains("[Features[id=17, score=0.6, clicks=3]]", "9.5", "[0.5]");
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    for (Path page : pages()) {
      for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        assertThat(target).as("a link in %s", page).exists();
        if (!link.group(2).isEmpty()) {
          assertThat(anchors(target))
              .as("the headings of %s, linked from %s", target, page)
              .contains(link.group(2));
        }
      }
    }
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(line ->
            line.replaceAll("[^\\w -]", "").strip().replace(' ', '-').toLowerCase(Locale.ROOT))
        .toList();
  }
}
