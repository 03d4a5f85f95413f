package dev.eddy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/// A file counts once, under its real path, however it is reached.
@DisabledOnOs(OS.WINDOWS)
class LinkedFilesTest extends FileTables {
  private Path table;

  @BeforeEach
  void writeDays() {
    numbers("t/day=1/p.vortex", 10);
    numbers("t/day=2/p.vortex", 20);
    table = folder.resolve("t");
  }

  private Path link(String name, String target) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.createSymbolicLink(folder.resolve(name), Path.of(target));
  }

  private void assertBothDays(Table opened) {
    assertThat(texts(opened, "x + day")).containsExactly("11", "22");
    assertThat(opened.schema().size()).isEqualTo(2);
  }

  @Test
  void linksToFoldersAndFilesAddNothing() throws IOException {
    link("t/latest", "day=2");
    link("t/a-sorts-first", "day=2");
    link("t/day=latest", "day=2");
    link("t/view=new/day=1", "../day=2");
    link("t/0.vortex", "day=2/p.vortex");
    assertBothDays(eddy.open(table));
    assertBothDays(eddy.openGlob(table + "/**/*.vortex"));
    assertBothDays(eddy.open(List.of(link("alias", "t"), table)));
  }

  @Test
  void hardLinksAddNothing() throws IOException {
    Files.createLink(table.resolve("a.vortex"), table.resolve("day=2/p.vortex"));
    Files.createLink(table.resolve("day=1/q.vortex"), table.resolve("day=1/p.vortex"));
    assertBothDays(eddy.open(table));
  }

  @Test
  void aFileReachedOnlyByALinkHasTheFoldersOfItsRealPath() throws IOException {
    assertThat(texts(eddy.open(link("t/latest", "day=2")), "day")).containsExactly("2");
    assertThat(texts(eddy.open(link("t/day=new", "day=2")), "day")).containsExactly("2");
  }

  @Test
  void aTableMadeOfLinksKeepsItsOwnFolders() throws IOException {
    numbers("store/a1b2", 10);
    numbers("disk2/p.vortex", 20);
    link("linked/day=1/p.vortex", "../../store/a1b2");
    link("linked/day=2", "../disk2");
    assertBothDays(eddy.open(folder.resolve("linked")));
  }

  @Test
  void twoFilesAreNotTakenForOneBecauseOfDotsAfterALink() throws IOException {
    numbers("p.vortex", 1);
    numbers("t/p.vortex", 2);
    Path beside = link("deep", "t/day=1").resolve("../p.vortex");
    assertThat(texts(eddy.open(List.of(folder.resolve("p.vortex"), beside)), "x"))
        .containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void pointingALinkElsewhereLeavesAnOpenTableWhole() throws IOException {
    Table opened = eddy.open(link("t/latest", "day=1"));
    Files.delete(table.resolve("latest"));
    link("t/latest", "day=2");
    assertThat(texts(opened, "x")).containsExactly("10");
  }
}
