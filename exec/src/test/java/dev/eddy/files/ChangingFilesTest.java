package dev.eddy.files;

import static dev.eddy.testkit.tables.Days.longs;
import static dev.eddy.testkit.tables.Days.numbers;
import static dev.eddy.testkit.tables.Days.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import dev.eddy.testkit.tables.Days;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Files that are added, replaced, removed or damaged beside an open table.
class ChangingFilesTest {
  private final Eddy eddy = Eddy.builder().simd(false).maxOpenFiles(1).build();
  @TempDir Path folder;

  @AfterEach
  void close() {
    eddy.close();
  }

  @Test
  void openingAgainReadsOnlyTheNewFile() {
    Days.writeDays(folder, 10, 100, 100);
    Table before = eddy.open(folder);
    assertThat(longs(before.select("id"))).isEqualTo(range(0, 1000));

    Days.writeDay(eddy, folder, 10, 100, 100);
    long footers = Internals.footersRead(eddy);
    Table after = eddy.open(folder);
    assertThat(Internals.footersRead(eddy)).isEqualTo(footers + 1);
    assertThat(longs(before.select("id"))).isEqualTo(range(0, 1000));
    before.close();

    Cursor cursor = after.select("id").prepare().cursor();
    assertThat(longs(cursor.execute())).isEqualTo(range(0, 1100));
    assertThat(cursor.stats().reads()).as("the new file's footer and segment").isEqualTo(2);
    after.close();
    assertThat(eddy.memoryUsed()).isZero();
  }

  @Test
  void aReplacedFileIsNeverTakenForTheOldOne() {
    Path first = numbers(eddy, folder.resolve("1.vortex"), 1);
    numbers(eddy, folder.resolve("2.vortex"), 2);
    Table before = eddy.open(folder);
    numbers(eddy, first, 3);

    assertThat(longs(eddy.open(folder).select("x"))).containsExactly(3L, 2L);
    assertThatThrownBy(() -> longs(before.select("x")))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining(first + " has been replaced or changed");
    assertThat(longs(before.select("x").where("x = 2"))).containsExactly(2L);
  }

  @Test
  void aFileThatLostItsDescriptorIsCheckedAgain() throws IOException {
    Days.writeDays(folder, 2, 100, 100);
    Table table = eddy.open(folder);
    assertThat(longs(table.select("id").where("id < 100"))).hasSize(100);
    assertThat(longs(table.select("id").where("id >= 100"))).hasSize(100);

    Path first = Days.writeDay(eddy, folder, 0, 100, 100);
    assertThatThrownBy(() -> longs(table.select("size")))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining(first + " has been replaced or changed");
    Files.delete(first);
    assertThatThrownBy(() -> longs(table.select("size")))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining(first + ": no such file");
  }

  @Test
  void aFileRewrittenInPlaceUnderItsOldTimeIsCaughtByItsFooter() throws IOException {
    byte[] other = Files.readAllBytes(numbers(eddy, folder.resolve("1.vortex"), 2));
    Path file = numbers(eddy, folder.resolve("1.vortex"), 1);
    assertThat(Files.size(file)).isEqualTo(other.length);
    Table table = eddy.open(folder);
    var modified = Files.getLastModifiedTime(file);
    Files.setLastModifiedTime(Files.write(file, other), modified);
    assertThatThrownBy(() -> longs(table.select("x")))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining("has been replaced or changed");
  }

  @Test
  void damageIsBlamedOnItsOwnFile() throws IOException {
    numbers(eddy, folder.resolve("1.vortex"), 1, 5, 2);
    Path second = numbers(eddy, folder.resolve("2.vortex"), 1, 5, 2);
    byte[] bytes = Files.readAllBytes(second);
    bytes[70] ^= 1;
    Files.write(second, bytes);
    Cursor cursor = eddy.open(folder).select("x").prepare().cursor();
    assertThatThrownBy(() -> longs(cursor.execute()))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageStartingWith(second + ", column \"x\"");
    assertThat(longs(cursor.execute(0, 3))).containsExactly(1L, 5L, 2L);
  }
}
