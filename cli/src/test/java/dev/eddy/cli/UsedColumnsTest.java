package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A query of Parquet or Arrow converts only the columns that it reads.
class UsedColumnsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() throws IOException {
    write("k=1/a", "id,name,age\n1,Ada,36\n2,Bo,\n");
    write("k=2/b", "note,name\nlate,Cy\n");
    write("k=3/c", "size,note\n7,odd\n");
  }

  private static void write(String name, String text) throws IOException {
    Path csv = Files.writeString(folder.resolve("input.csv"), text);
    for (String format : new String[] {"arrow", "vortex"}) {
      Path file = folder.resolve(format).resolve(name + "." + format);
      Files.createDirectories(file.getParent());
      Run.piped("convert", csv, file).succeeded();
    }
  }

  private static String query(Path file, String options) {
    Stream<String> words = Stream.of(options.split(";")).map(option -> "--" + option);
    return Run.piped(Stream.concat(Stream.of("query", file), words).toArray()).succeeded();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "limit=9",
        "select=count(*)",
        "select=k,row_index()",
        "select=age",
        "select=name;where=FALSE AND age > 1",
        "select=name;where=id IS NOT NULL OR TRUE;order-by=size DESC",
        "select=name AS age,k;order-by=age DESC",
        "select=count(*) AS n;group-by=note;having=max(age) IS NULL"
      })
  void theAnswerIsThatOfAllTheColumns(String options) {
    assertThat(query(folder.resolve("arrow"), options))
        .isEqualTo(query(folder.resolve("vortex"), options));
  }

  @Test
  void aMistakeIsExplainedWithAllTheColumns() throws IOException {
    Path people = Run.fixture("people.parquet", folder);
    assertThat(Run.piped("query", people, "--select=nmae").failedWith(1)).contains("name");
  }

  @Test
  void aColumnThatIsNotReadIsNotConverted() throws IOException {
    Path people = Run.fixture("people.parquet", folder);
    assertThat(query(people, "select=sum(age) AS n;type=name=i64")).isEqualTo("n\n36\n");
    assertThat(Run.piped("query", people, "--type=name=i64").failedWith(1)).contains("Ada");
  }
}
