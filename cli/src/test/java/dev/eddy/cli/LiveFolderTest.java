package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Appender;
import dev.eddy.Eddy;
import dev.eddy.LiveTable;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The commands on a folder that a writer has open.
class LiveFolderTest {
  @TempDir Path root;
  private final Eddy eddy = Eddy.create();
  private Path folder;

  @BeforeEach
  void write() {
    folder = root.resolve("users");
    LiveTable users =
        eddy.live(
                folder,
                Schema.builder().add("id", DataType.i64()).add("name", DataType.utf8()).build())
            .key("id")
            .open();
    Appender in = users.appender();
    for (int id = 1; id <= 4; id++) {
      in.setLong(0, id).setString(1, "old").endRow();
    }
    in.commit();
    users.seal();
    in.setLong(0, 1).deleteRow().setLong(0, 2).setString(1, "new").endRow().commit(77);
  }

  @AfterEach
  void close() {
    eddy.close();
  }

  @Test
  void queriesSeeTheLogAndNoDeletedRow() {
    String rows = "id,name\n2,new\n3,old\n4,old\n";
    assertThat(Run.piped("query", folder, "--order-by", "id", "--format", "csv").succeeded())
        .isEqualTo(rows);
    assertThat(
            Run.piped("sql", "SELECT * FROM '" + folder + "' ORDER BY id", "--format", "csv")
                .succeeded())
        .isEqualTo(rows);
    Path copy = root.resolve("copy.vortex");
    Run.piped("convert", folder, copy).succeeded();
    assertThat(Run.piped("query", copy, "--order-by", "id", "--format", "csv").succeeded())
        .isEqualTo(rows);
  }

  @Test
  void aLiveTableAmongOtherInputsIsRefused() {
    assertThat(Run.piped("query", root).err()).contains("is a live table");
  }

  @Test
  void inspectSaysWhatIsWhere() {
    assertThat(Run.piped("inspect", folder).succeeded())
        .contains(
            "a live table of 3 rows, with 1 file",
            "2 operations in its log",
            "key(id)",
            "Position 77")
        .containsPattern("_0+1.part +4 +2 ");
  }

  @Test
  void verifyFindsADamagedFile() throws IOException {
    assertThat(Run.piped("verify", folder).succeeded()).contains("OK. A live table of 3 rows");
    eddy.close();
    Path part = folder.resolve("_0000000001.part");
    byte[] bytes = Files.readAllBytes(part);
    bytes[9] ^= 1;
    Files.write(part, bytes);
    Run run = Run.piped("verify", folder);
    assertThat(run.status()).isNotZero();
    assertThat(run.out() + run.err()).contains("_0000000001.part", "damaged");
  }
}
