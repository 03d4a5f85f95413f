package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// `query` and `convert` make the same table of the same arguments, in every format.
@Tag("slow")
class SameTableTest {
  @TempDir Path folder;
  @TempDir Path elsewhere;

  private Path write(String name, String csv) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Run.piped("convert", Files.writeString(elsewhere.resolve("in.csv"), csv), file).succeeded();
    return file;
  }

  private static Run run(String command, Object[] arguments, Object... more) {
    return Run.piped(
        Stream.of(new Object[] {command}, arguments, more).flatMap(Arrays::stream).toArray());
  }

  private void assertTable(String expected, Object... arguments) {
    assertThat(run("query", arguments).succeeded()).isEqualTo(expected);
    for (String name : new String[] {"out.vortex", "out.arrow", "out.csv"}) {
      Path out = elsewhere.resolve(name);
      run("convert", arguments, out, "--force").succeeded();
      assertThat(Run.piped("query", out).succeeded()).as(name).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {".vortex", ".arrow", ".csv", ".tsv.gz"})
  void filesFoldersAndGlobs(String ending) throws IOException {
    Path early = write("hour=00/a" + ending, "id,name\n1,one\n");
    write("hour=00/b" + ending, "note,id\nlate,2\n");
    Path late = write("hour=10/a" + ending, "name,id\nthree,3\n");
    Files.createSymbolicLink(folder.resolve("a-link"), Path.of("hour=10"));
    Files.writeString(folder.resolve("README.txt"), "What these files hold.\n");
    Files.createFile(folder.resolve("_SUCCESS"));

    String all = "id,name,note,hour\n1,one,,00\n2,,late,00\n3,three,,10\n";
    assertTable(all, folder);
    assertTable(all, folder + "/*/*" + ending);
    assertTable(all, folder, late, folder + "/hour=00/../hour=00");
    assertTable("name,id,hour\nthree,3,10\none,1,00\n", late, early);
    assertTable("id,name,hour\n1,one,00\n", early);
    assertTable(
        "id,name,hour\n1.0,one,0\n3.0,three,10\n",
        early,
        late,
        "--type",
        "hour=u8",
        "--type",
        "id=f32");
    assertTable("id,name\n1,one\n3,three\n", early, late, "--no-partitions");
    assertThat(Run.piped("query", folder, "--where", "hour > 5").failedWith(1))
        .contains("--type hour=");
  }

  @ParameterizedTest
  @ValueSource(strings = {".vortex", ".arrow", ".csv"})
  void storedValuesBeatFolders(String ending) throws IOException {
    write("at=2024-03-01/a" + ending, "id,at\n1,2024-03-01 09:30:00\n");
    write("at=2024-03-02/a" + ending, "id\n2\n");
    assertTable("id,at\n1,2024-03-01T09:30:00\n2,2024-03-02T00:00:00\n", folder);
  }

  @Test
  void parquetIsFoundInFoldersUnderTheNamesThatWritersGiveIt() throws IOException {
    String[] names = {
      "k=1/part-0.snappy.parquet",
      "k=2/000000_0",
      "k=3/df.parquet.gzip",
      "k=4/df.parquet.gz",
      "k=4/old.parquet.bak"
    };
    for (String name : names) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.move(Run.fixture("people.parquet", elsewhere), folder.resolve(name));
    }
    Files.writeString(folder.resolve("k=1/schema.txt"), "name, age\n");
    assertTable(
        "name,age,k\nAda,36,1\nBo,,1\nAda,36,2\nBo,,2\nAda,36,3\nBo,,3\nAda,36,4\nBo,,4\n", folder);
  }

  @Test
  void aFolderThatMayHoldTwoTablesIsRefused() throws IOException {
    write("a.csv", "id\n1\n");
    Path text = write("b.txt", "id\n2\n");
    assertThat(Run.piped("query", folder).failedWith(2)).contains("b.txt", "glob");
    Files.delete(text);
    write("c.arrow", "id\n2\n");
    assertThat(Run.piped("query", folder).failedWith(2)).contains("one format");
  }

  @Test
  void partitionsThatAreConvertedOneByOneStillMakeATable() throws IOException {
    for (String hour : new String[] {"00", "10"}) {
      Path csv = write("hour=" + hour + "/a.csv", "id\n1\n");
      Run.piped("convert", csv, csv.resolveSibling("a.vortex")).succeeded();
    }
    assertTable("id,hour\n1,00\n1,10\n", folder);
  }

  @Test
  void anEmptyCsvFileAmongOthersHasNoRows() throws IOException {
    Files.createFile(folder.resolve("part-0.csv"));
    write("part-1.csv", "id\n1\n");
    assertTable("id\n1\n", folder);
  }

  /// One row, with `n`, a list `l` of it, and a struct `s` of it; or nulls and an empty list.
  private void writeNested(String name, DataType type) {
    Schema schema =
        Schema.builder()
            .add("n", type)
            .add("l", DataType.list(type))
            .add("s", DataType.struct(Schema.builder().add("f", type).build()))
            .build();
    Path file = elsewhere.resolve("nested.vortex");
    try (Eddy eddy = Eddy.create();
        TableWriter writer = eddy.write(file, schema).open()) {
      if (type.kind() == DataType.Kind.NULL) {
        writer.setNull(0).beginList(1).endList().beginStruct(2).setNull(0);
      } else {
        writer.setLong(0, 1).beginList(1).setLong(0, 2).endList().beginStruct(2).setLong(0, 3);
      }
      writer.endStruct().endRow().commit();
    }
    Run.piped("convert", file, folder.resolve(name)).succeeded();
  }

  @Test
  void aTypeThatOneFileCouldNotInferComesFromAnother() {
    writeNested("a.arrow", DataType.nullType());
    writeNested("b.arrow", DataType.i64());
    assertTable("n,l,s\n,[],\"{\"\"f\"\":null}\"\n1,[2],\"{\"\"f\"\":3}\"\n", folder);
  }

  @Test
  void aGivenTypeSettlesFilesThatDisagree() throws IOException {
    write("a.arrow", "n\n1\n");
    write("b.arrow", "n\n2.5\n");
    assertThat(Run.piped("query", folder).failedWith(1))
        .contains("a.arrow", "b.arrow", "--type n=");
    assertTable("n\n1.0\n2.5\n", folder, "--type", "n=f64");
  }

  @Test
  void anOutputInsideAnInputFolderIsNeverReplaced() throws IOException {
    Path file = write("a.vortex", "id\n1\n");
    assertThat(Run.piped("convert", folder, file, "--force").failedWith(2))
        .contains("also an input");
  }
}
