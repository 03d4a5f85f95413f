package dev.eddy.files;

import static dev.eddy.testkit.tables.Days.longs;
import static dev.eddy.testkit.tables.Days.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Which files a directory, a list or a glob stands for, and in what order.
class ListingTest {
  private final Eddy eddy = Eddy.builder().simd(false).build();
  @TempDir Path folder;

  @BeforeEach
  void write() throws IOException {
    numbers(eddy, folder.resolve("b/2.vortex"), 4);
    numbers(eddy, folder.resolve("b/10.VTX"), 3);
    numbers(eddy, folder.resolve("a.vortex"), 1, 2);
    numbers(eddy, folder.resolve("b/c/empty.vortex"));
    numbers(eddy, folder.resolve("b/c/z.vortex"), 5);
    numbers(eddy, folder.resolve("_temporary/0/x.vortex"), -1);
    numbers(eddy, folder.resolve("b/.hidden.vortex"), -2);
    Files.createFile(folder.resolve("_SUCCESS"));
    Files.createFile(folder.resolve("b/.2.vortex.crc"));
  }

  @AfterEach
  void close() {
    eddy.close();
  }

  private List<Long> glob(String pattern) {
    return longs(eddy.openGlob(folder + "/" + pattern).select("x"));
  }

  @Test
  void aDirectoryGivesItsVortexFilesInPathOrder() throws IOException {
    Files.writeString(folder.resolve("README.md"), "notes");
    Files.createSymbolicLink(folder.resolve("b/loop"), folder);
    Table table = eddy.open(folder);
    assertThat(table.rowCount()).isEqualTo(5);
    assertThat(longs(table.select("x"))).containsExactly(1L, 2L, 3L, 4L, 5L);
    assertThat(longs(eddy.open(folder.resolve("_temporary")).select("x"))).containsExactly(-1L);
  }

  @Test
  void aListIsSortedAndRidOfRepeats() {
    List<Path> paths =
        List.of(
            folder.resolve("b/c"),
            folder.resolve("b/c/z.vortex"),
            folder.resolve("b/../a.vortex"),
            folder.resolve("a.vortex"),
            folder.resolve("b/.hidden.vortex"));
    assertThat(longs(eddy.open(paths).select("x"))).containsExactly(1L, 2L, -2L, 5L);
  }

  @Test
  void globsMatchNamesAndFolders() {
    assertThat(glob("*.vortex")).containsExactly(1L, 2L);
    assertThat(glob("*/*.vortex")).containsExactly(4L);
    assertThat(glob("**/*.vortex")).containsExactly(1L, 2L, 4L, 5L);
    assertThat(glob("**")).containsExactly(1L, 2L, 3L, 4L, 5L);
    assertThat(glob("*")).containsExactly(1L, 2L, 3L, 4L, 5L);
    assertThat(glob("?/c/")).containsExactly(5L);
    assertThat(glob("b/{2,10}.*")).containsExactly(3L, 4L);
    assertThat(glob("[a-b]/.h*")).containsExactly(-2L);
    assertThat(glob("b/2.vortex")).containsExactly(4L);
  }

  @Test
  void whatCannotBeOpenedIsNamed() throws IOException {
    assertThatThrownBy(() -> glob("*.parquet"))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining("*.parquet: no file matches");
    assertThatThrownBy(() -> glob("[a")).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> eddy.open(List.of())).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> eddy.open(Files.createDirectory(folder.resolve("new"))))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining("new: it holds no file whose name ends in .vortex");
    assertThatThrownBy(() -> eddy.open(List.of(folder, folder.resolve("gone.vortex"))))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining("gone.vortex: no such file");
    for (String content : List.of("", "VTXF, and then it was cut short")) {
      Files.writeString(folder.resolve("b/3.vortex"), content);
      assertThatThrownBy(() -> eddy.open(folder))
          .isInstanceOf(CorruptFileException.class)
          .hasMessageContaining("3.vortex");
      assertThat(eddy.memoryUsed()).isZero();
    }
  }

  @Test
  void aTableOfEmptyFilesHasASchemaAndNoRows() {
    Table table = eddy.open(List.of(folder.resolve("b/c/empty.vortex")));
    assertThat(longs(table.select("x").where("x > 0"))).isEmpty();
    assertThat(longs(table.select("count(x)"))).containsExactly(0L);
    assertThat(table.metadataKeys()).isEmpty();
  }
}
