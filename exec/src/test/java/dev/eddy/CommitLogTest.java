package dev.eddy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.EddyIoException;
import dev.eddy.error.UnsupportedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Folders in which a log says which files are the table.
class CommitLogTest extends FileTables {
  private Path create(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private void commit(String batch, String... files) throws IOException {
    StringBuilder log = new StringBuilder("v1");
    for (String file : files) {
      log.append("\n{\"path\":\"file:///where/it/was/written/")
          .append(file)
          .append("\",\"size\":1,\"isDir\":false,\"blockSize\":1,\"action\":\"add\"}");
    }
    create("_spark_metadata/" + batch, log.toString());
  }

  @Test
  void onlyWhatASparkStreamCommittedIsRead() throws IOException {
    numbers("k=a/part 1.vortex", 1);
    numbers("k=a/retried.vortex", -1);
    numbers("k=b/part-2.vortex", 2);
    numbers("k=b/part-3.vortex", 3);
    numbers("k=b/expired.vortex", -2);
    create("k=b/unfinished.vortex", "VTXF");
    commit("8", "k=b/expired.vortex");
    commit("9.compact", "k=a/part%201.vortex", "k=b/part-2.vortex");
    commit("10", "k=b/part-3.vortex");
    commit("11");
    commit(".12.tmp", "k=a/retried.vortex");

    assertThat(texts(eddy.open(folder), "x")).containsExactly("1", "2", "3");
    assertThat(texts(eddy.open(folder.resolve("k=a")), "x")).containsExactly("1");
    assertThat(texts(eddy.openGlob(folder + "/*/*.vortex"), "x")).containsExactly("1", "2", "3");
  }

  @Test
  void aLogThatCannotBeFollowedIsRefused() throws IOException {
    numbers("part-1.vortex", 1);
    Path batch = create("_spark_metadata/0", "v2\n");
    assertThatThrownBy(() -> eddy.open(folder))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining(batch.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/0.json, k=1/f.vortex, Delta Lake",
    ".hoodie/hoodie.properties, f.vortex, Hudi",
    "metadata/v1.metadata.json, data/k=1/f.vortex, Iceberg"
  })
  void lakehouseTablesAreRefused(String log, String data, String name) throws IOException {
    create(log, "");
    Path file = numbers(data, 1);
    assertThatThrownBy(() -> eddy.open(folder))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining(name);
    assertThat(eddy.open(file).rowCount()).isEqualTo(1);
  }
}
