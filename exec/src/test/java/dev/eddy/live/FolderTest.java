package dev.eddy.live;

import static dev.eddy.testkit.tables.Days.longs;
import static dev.eddy.testkit.tables.Days.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Appender;
import dev.eddy.Cursor;
import dev.eddy.Durability;
import dev.eddy.LiveTable;
import dev.eddy.Table;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import dev.eddy.testkit.tables.Days;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class FolderTest extends LiveTables {
  private void write() {
    try (LiveTable table = users().durability(Durability.SYNCED).open()) {
      Appender in = table.appender();
      put(put(in, 1, 1), 2, 2).commit();
      table.seal();
      put(in, 3, 3).commit();
      in.setLong(0, 1).deleteRow().commit(9);
    }
  }

  private static void flip(Path file, int at) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[Math.floorMod(at, bytes.length)] ^= 1;
    Files.write(file, bytes);
  }

  @Test
  void aWiderSchemaAddsNullsAndOtherChangesAreNamed() {
    write();
    Schema wider =
        Schema.builder()
            .add("note", DataType.utf8().nullable())
            .add("id", DataType.i64())
            .add("value", DataType.i64())
            .build();
    try (LiveTable table = eddy.live(folder(), wider).open()) {
      table.appender().setString(0, "new").setLong(1, 4).setLong(2, 4).endRow().commit();
      assertThat(table.position()).isEqualTo(9);
      assertThat(rows(table.select().orderBy("id")))
          .containsExactly("[null,2,2]", "[null,3,3]", "[new,4,4]");
    }
    assertThatThrownBy(() -> users().open())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("column note");
    assertThatThrownBy(() -> eddy.live(folder(), wider).key("value").open())
        .hasMessageContainingAll("key(id)", "key(value)");
    assertThatThrownBy(
            () -> eddy.live(folder(), Schema.builder().add("note", DataType.i64()).build()).open())
        .hasMessageContaining("its column note is");
    assertThatThrownBy(() -> eddy.live(folder(), wider).retain(Duration.ofDays(1)).open())
        .hasMessageContaining("partitionBy");
    assertThat(eddy.live(folder(), wider).open().stats().rows()).isEqualTo(3);
  }

  @Test
  void aSecondWriterAndAFolderOfOtherFilesAreRefused() throws IOException {
    users().open();
    assertThatThrownBy(() -> users().open())
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining("another writer");
    assertThatThrownBy(() -> eddy.live(root, USERS).open())
        .hasMessageContaining("needs an empty one");
    assertThatThrownBy(() -> eddy.open(root)).hasMessageContaining("is a live table");
  }

  @Test
  void aTornEndIsDroppedAndEarlierDamageIsAnError() throws IOException {
    write();
    Path log = filesEnding(".log").getLast();
    flip(log, -1);
    assertThat(longs(eddy.open(folder()).select("id").orderBy("id"))).containsExactly(1L, 2L, 3L);
    flip(log, 50);
    flip(log, -1);
    assertThatThrownBy(() -> users().open())
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContaining("log");
    flip(log, 50);
    assertThat(longs(users().open().select("id").orderBy("id"))).containsExactly(2L, 3L);
  }

  @Test
  void aDamagedOrMissingManifestOrFileIsAnErrorThatLosesNothing() throws IOException {
    write();
    Path manifest = folder().resolve("manifest.eddy");
    for (int at = 0; at < Files.size(manifest); at += 7) {
      flip(manifest, at);
      assertThatThrownBy(() -> users().open())
          .isInstanceOf(CorruptFileException.class)
          .hasMessageContaining("manifest.eddy");
      flip(manifest, at);
    }
    for (Path file : List.of(manifest, filesEnding(".part").getFirst())) {
      Path away = Files.move(file, root.resolve("away"));
      assertThatThrownBy(() -> users().open())
          .isInstanceOf(EddyIoException.class)
          .hasMessageContaining(file.getFileName().toString());
      Files.move(away, file);
    }
    assertThat(users().open().stats().rows()).isEqualTo(2);
  }

  @Test
  void aBackupAndAnExportHoldTheRowsOfTheirMoment() {
    write();
    LiveTable table = users().open();
    table.backup(root.resolve("backup"));
    table.export(root.resolve("export"));
    put(table.appender(), 2, 20).commit();
    assertThatThrownBy(() -> table.backup(root.resolve("export")))
        .hasMessageContaining("not an empty folder");
    assertThatThrownBy(() -> table.backup(folder())).hasMessageContaining("not an empty folder");
    assertThatThrownBy(() -> table.export(root.resolve("backup")))
        .hasMessageContaining("not an empty folder");
    LiveTable restored = eddy.live(root.resolve("backup"), USERS).open();
    assertThat(restored.position()).isEqualTo(9);
    assertThat(rows(restored.select().orderBy("id"))).containsExactly("[2,2]", "[3,3]");
    Table exported = eddy.open(root.resolve("export"));
    assertThat(exported.rowCount()).isEqualTo(2);
    assertThat(
            longs(
                exported
                    .select("value")
                    .lookup("id")
                    .prepare()
                    .cursor()
                    .addKey(1)
                    .addKey(2)
                    .addKey(3)
                    .execute()))
        .containsExactly(null, 2L, 3L);
  }

  @Test
  void reopeningReadsNoColumnOfAFile() throws IOException {
    try (LiveTable table = users().open()) {
      Appender in = table.appender();
      LongStream.range(0, 500_000).forEach(id -> put(in, id, id * id));
      in.commit();
      table.seal();
      put(in, 7, 7).commit();
    }
    // Reading the start of a file would now fail its checksum.
    for (Path part : filesEnding(".part")) {
      flip(part, 100);
    }
    assertThat(byHand(users()).stats().rows()).isEqualTo(500_000);
    assertThat(eddy.memoryUsed()).isLessThan(2 << 20);
  }

  @Test
  void closingLeavesSnapshotsAndNothingElse() {
    write();
    LiveTable table = users().open();
    Table snapshot = table.snapshot();
    Appender in = put(table.appender(), 8, 8);
    Cursor cursor = table.select().prepare().cursor();
    table.close();
    assertThatThrownBy(in::commit).hasMessageContaining("closed");
    assertThatThrownBy(cursor::execute).hasMessageContaining("closed");
    assertThat(longs(snapshot.select("id").orderBy("id"))).containsExactly(2L, 3L);
    snapshot.close();
    assertThat(eddy.memoryUsed()).isZero();
    assertThat(Days.descriptorsUnder(root)).isZero();
  }
}
