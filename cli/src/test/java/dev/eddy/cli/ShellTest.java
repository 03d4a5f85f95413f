package dev.eddy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Eddy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jline.terminal.Size;
import org.jline.terminal.impl.LineDisciplineTerminal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Types at the shell, through a terminal on streams.
class ShellTest {
  private static final String CTRL_C = "\u0003";
  private static final String CTRL_D = "\u0004";
  private static final String CTRL_P = "\u0010";

  @TempDir Path folder;

  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
  private LineDisciplineTerminal console;
  private Eddy eddy;
  private SqlTables tables;
  private Thread shell;

  @BeforeEach
  void start() throws Exception {
    Path pets = Files.writeString(folder.resolve("pets.csv"), "pet,leg count\ncat,4\nhen,2\n");
    Path trades = Run.fixture("trades.vortex", folder);
    console = new LineDisciplineTerminal("test", "ansi", screen, UTF_8);
    console.setSize(Size.of(200, 50));
    eddy = Engines.builder().build();
    InputOptions input = new InputOptions();
    tables =
        new SqlTables(eddy, Map.of("pets", pets.toString(), "trades", trades.toString()), input);
    enterShell();
  }

  private void enterShell() throws InterruptedException {
    screen.reset();
    StatementRunner runner =
        new StatementRunner(eddy, tables, new InputOptions(), new OutputOptions(), false);
    Path history = folder.resolve("state/history");
    shell = Thread.ofPlatform().daemon().start(() -> new Shell(console, runner).run(history));
    await("(?s).*eddy> .*");
  }

  private void leaveShell() throws Exception {
    press(CTRL_D);
    shell.join(20_000);
    assertThat(shell.isAlive()).isFalse();
  }

  @AfterEach
  void stop() throws Exception {
    leaveShell();
    tables.close();
    eddy.close();
    console.close();
  }

  private void press(String keys) throws IOException {
    screen.reset();
    console.processInputBytes(keys.getBytes(UTF_8));
  }

  /// Returns what is shown up to the next prompt.
  private String enter(String keys) throws Exception {
    press(keys + "\r");
    return await("(?s).*\neddy> ");
  }

  private String await(String pattern) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
    while (!shown().matches(pattern) && System.nanoTime() < deadline) {
      Thread.sleep(2);
    }
    assertThat(shown()).matches(pattern);
    return shown();
  }

  private String shown() {
    return screen.toString(UTF_8).replaceAll("\\e\\[[0-9;?]*[a-zA-Z]|\r", "");
  }

  @Test
  void aStatementRunsToItsSemicolonAndAnErrorEndsNothing() throws Exception {
    assertThat(enter("SELECT nope FROM pets; SELECT 6 * 7;"))
        .contains("Error: unknown column")
        .doesNotContain("42");
    enter(".format csv");
    assertThat(enter("SELECT 'a;\r!b\\' AS x -- not yet;\rWHERE 1 != 2; SELECT 6 * 7 AS y;"))
        .contains("x\n\"a;\n!b\\\"\nTime: ", "y\n42\nTime: ");
    assertThat(enter("EXPLAIN ANALYZE FROM trades WHERE id < 5;")).contains("5 rows");
  }

  @Test
  void aLongResultIsCountedAndNotShown() throws Exception {
    String shown = enter("SELECT id FROM trades;");
    assertThat(shown).contains("(30,000 rows; 40 shown");
    assertThat(shown.lines().count()).isLessThan(55);
    enter(".maxrows all");
    assertThat(enter("SELECT id FROM trades LIMIT 99;")).contains("(99 rows)");
  }

  @Test
  void ctrlCCancelsAStatementOrClearsTheLine() throws Exception {
    press("SELECT a.id FROM trades a, trades b, trades c;\r");
    await("(?s).*──.*");
    press(CTRL_C);
    await("(?s).*Cancelled\neddy> ");
    press("SELECT oops");
    await("(?s).*oops.*");
    press(CTRL_C);
    await("(?s).*\neddy> ");
    assertThat(enter("SELECT 6 * 7;")).contains("42");
  }

  @Test
  void aFileIsReadOnceUntilItChanges() throws Exception {
    Terminal quiet = new Terminal(screen, System.err, 0, 0);
    assertThat(enter("SELECT max(pet) FROM pets;")).contains("hen");
    Inputs first = tables.open("pets", quiet);
    assertThat(enter("SELECT min(pet) FROM pets;")).contains("cat");
    assertThat(tables.open("pets", quiet)).isSameAs(first);
    Files.writeString(folder.resolve("pets.csv"), "pet,leg count\nyak,4\n");
    assertThat(enter("SELECT max(pet) FROM pets;")).contains("yak");
    Files.delete(folder.resolve("pets.csv"));
    assertThat(enter("SELECT max(pet) FROM pets;")).contains("Error: ", "pets.csv");
  }

  @Test
  void moreColumnsAreConvertedAsTheyAreNeeded() throws Exception {
    String from = " FROM '" + Run.fixture("people.parquet", folder) + "';";
    enter(".format csv");
    assertThat(enter("SELECT max(age)" + from)).contains("\n36\n");
    assertThat(enter("SELECT *" + from)).contains("Ada,36\nBo,\n");
  }

  @Test
  void tabCompletesKeywordsTablesColumnsAndPaths() throws Exception {
    enter(".form\tcs\t");
    assertThat(enter("sele\tcount(symb\t) fro\ttrad\t;")).contains("\n30000\n");
    assertThat(enter("SELECT count(*) FROM '" + folder + "/pe\t;")).contains("\n2\n");
    assertThat(enter("FROM '" + folder + "/pets.csv' ORDER BY \"leg\t LIMIT 1;")).contains("hen,2");
  }

  @Test
  void dotCommandsDescribeTheTables() throws Exception {
    assertThat(enter(".tables")).contains("pets  " + folder.resolve("pets.csv"));
    assertThat(enter(".schema PETS")).contains("pets\n  pet utf8", "\n  \"leg count\" i");
    assertThat(enter(".help")).contains(Shell.COMMANDS.subList(1, Shell.COMMANDS.size()));
    assertThat(enter(".format xml")).contains("Error: .format takes");
    assertThat(enter(".nope")).contains("Error: unknown command");
  }

  @Test
  void theHistoryIsPrivateAndOutlivesTheSession() throws Exception {
    enter("SELECT 6\r* 7;");
    leaveShell();
    assertThat(Files.getPosixFilePermissions(folder.resolve("state/history")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    enterShell();
    assertThat(enter(CTRL_P)).contains("42");
  }
}
