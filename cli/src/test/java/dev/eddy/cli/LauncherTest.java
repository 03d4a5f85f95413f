package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs `bin/eddy` from a shell. The first run builds it.
@Tag("slow")
class LauncherTest {
  @TempDir Path folder;

  private Run shell(String script) throws Exception {
    Run.fixture("trades.vortex", folder);
    Run.fixture("awkward.vortex", folder);
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    ProcessBuilder builder = new ProcessBuilder("bash", "-o", "pipefail", "-c", script);
    builder.environment().put("EDDY", Path.of("../bin/eddy").toAbsolutePath().toString());
    builder.environment().put("LC_ALL", "C");
    builder.directory(folder.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile());
    Process process = builder.start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).isTrue();
    } finally {
      process.destroy();
    }
    return new Run(process.exitValue(), Files.readString(out), Files.readString(err));
  }

  @Test
  void itAnswersWithoutAWordFromTheJvm() throws Exception {
    assertThat(
            shell(
                "\"$EDDY\" query awkward.vortex --select text --where $'text LIKE \\'\\345\\220\\215%\\''"))
        .isEqualTo(new Run(0, "text\n名前😀\n", ""));
  }

  @Test
  void theJvmTakesTheFlagsForAnInputOfMiddlingSize() throws Exception {
    assertThat(
            shell(
                """
                { echo n; seq 1500000; } >numbers.csv
                "$EDDY" query numbers.csv --select 'max(n) AS top'
                """))
        .isEqualTo(new Run(0, "top\n1500000\n", ""));
  }

  @Test
  void theFilesOfAStatementChooseTheCompilersAndNoShellIsLoaded() throws Exception {
    String log =
        shell(
                """
                head -c 9000000 /dev/zero >large.csv
                export EDDY_JAVA_OPTS='-XX:+PrintCommandLineFlags -Xlog:class+load'
                "$EDDY" sql "SELECT 'large.csv', '/' FROM 'trades.vortex' LIMIT 1" 2>&1
                """)
            .succeeded();
    assertThat(log).contains("LoopMaxUnroll=4").doesNotContain("org.jline");
  }

  @Test
  void aClosedPipeEndsItQuietly() throws Exception {
    assertThat(shell("\"$EDDY\" query trades.vortex | head -1"))
        .isEqualTo(new Run(0, "id,ts,symbol,price,size\n", ""));
  }

  @Test
  void noLibraryOfAnotherFormatHasAnythingToSay() throws Exception {
    Run.fixture("people.parquet", folder);
    Run run =
        shell(
            "\"$EDDY\" convert people.parquet a.arrow && \"$EDDY\" convert a.arrow b.vortex --compact && \"$EDDY\" query b.vortex");
    assertThat(run.succeeded()).isEqualTo("name,age\nAda,36\nBo,\n");
    assertThat(run.err().lines()).hasSize(2).allMatch(line -> line.startsWith("Wrote "));
  }

  @Test
  void aSignalLeavesNoPartialFile() throws Exception {
    Run run =
        shell(
            """
            mkdir made copies
            # Copies, since a file that is named twice counts once. Converting them takes many seconds.
            for i in {1..2000}; do cp trades.vortex copies/$i.vortex; done
            "$EDDY" convert copies made/out.csv.gz &
            until [[ -n $(ls -A made) ]] || ! kill -0 $!; do sleep 0.01; done
            kill $!; wait $!; echo $?; ls -A made
            """);
    assertThat(run).isEqualTo(new Run(0, "143\n", ""));
  }

  @Test
  void theMemoryLimitSaysHowToChangeIt() throws Exception {
    Run run = shell("EDDY_JAVA_OPTS=-Deddy.memoryLimit=1000 \"$EDDY\" query trades.vortex");
    assertThat(run.failedWith(1)).contains("limit of 1000", "-Deddy.memoryLimit=BYTES");
  }

  @Test
  void theStatusReachesTheShell() throws Exception {
    assertThat(shell("\"$EDDY\" query missing.vortex").failedWith(1)).contains("missing.vortex");
  }

  @Test
  void theParserAndTheEngineComeFromTheAotCache() throws Exception {
    Run.fixture("people.parquet", folder);
    String log =
        shell("EDDY_JAVA_OPTS=-Xlog:class+load \"$EDDY\" query people.parquet --limit 1")
            .succeeded();
    assertThat(log)
        .contains("picocli.CommandLine source: shared objects file")
        .contains("dev.eddy.parquet.ParquetInput source: shared objects file")
        .contains("dev.eddy.Cursor source: shared objects file");
  }
}
