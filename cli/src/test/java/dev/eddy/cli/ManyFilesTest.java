package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// `query` on several files, folders and globs.
class ManyFilesTest {
  @TempDir Path folder;

  @BeforeEach
  void writeFiles() throws IOException {
    convert("id\n3\n", "year=2025/a");
    convert("note,id\nlate,2\n", "year=2024/b");
    convert("id\n1\n", "year=2024/a");
    Files.createFile(folder.resolve("_SUCCESS"));
    Files.createDirectory(folder.resolve("year=2026"));
  }

  private void convert(String csv, String name) throws IOException {
    Path text = folder.resolve(name + ".csv");
    Files.createDirectories(text.getParent());
    Run.piped("convert", Files.writeString(text, csv), folder.resolve(name + ".vortex"))
        .succeeded();
  }

  @Test
  void aFolderIsOneTable() {
    for (int threads : new int[] {1, 3}) {
      assertThat(Run.piped("query", folder, "--threads", threads).succeeded())
          .isEqualTo("id,note,year\n1,,2024\n2,late,2024\n3,,2025\n");
    }
    assertThat(Run.piped("query", folder, "--select", "max(year)", "--stats").err())
        .contains("0 reads");
    assertThat(Run.piped("query", folder, "--type", "id=f64", "--select", "id").succeeded())
        .isEqualTo("id\n1.0\n2.0\n3.0\n");
  }

  @Test
  void filesFoldersAndGlobsMix() {
    assertThat(
            Run.piped("query", folder + "/*5", folder + "/*6", folder + "/*4/a.vortex").succeeded())
        .isEqualTo("id,year\n3,2025\n1,2024\n");
    assertThat(Run.piped("query", folder + "/year=2025/a.vortex").succeeded())
        .isEqualTo("id,year\n3,2025\n");
    assertThat(Run.piped("query", folder + "/**/a.csv").succeeded())
        .isEqualTo("id,year\n1,2024\n3,2025\n");
  }

  @Test
  void faultsAreNamed() throws IOException {
    assertThat(Run.piped("query", folder + "/*.vortex").failedWith(1)).contains("no file matches");
    assertThat(Run.piped("query", folder + "/year=2026").failedWith(1)).contains("holds no file");
    assertThat(Run.piped("query", folder + "/*/a.*").failedWith(2)).contains("of one format");
    convert("id\nfour\n", "year=2026/a");
    assertThat(Run.piped("query", folder).failedWith(1))
        .contains("year=2024/a.vortex, but utf8 in", "year=2026/a.vortex");
  }
}
