package dev.eddy.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest {
  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() throws IOException {
    Run.fixture("people.parquet", folder);
    Path pets =
        Files.writeString(
            folder.resolve("pets.csv"), "owner,pet,legs\nAda,cat,4\nAda,hen,2\nCy,eel,0\n");
    for (String copy : List.of("pets.arrow", "pets.vortex", "by/k=1/a.vortex", "by/k=2/a.vortex")) {
      Files.createDirectories(folder.resolve(copy).getParent());
      Run.piped("convert", pets, folder.resolve(copy)).succeeded();
    }
  }

  /// `@` stands for the folder.
  private static Run sql(String... args) {
    Stream<String> words = Stream.of(args).map(word -> word.replace("@", folder + "/"));
    return Run.piped(Stream.concat(Stream.of("sql"), words).toArray());
  }

  @Test
  void joinsPathsAndNamedTablesOfAnyFormat() {
    assertThat(
            sql(
                    "SELECT name, age, sum(legs) AS legs FROM '@people.parquet' JOIN PETS ON name = owner GROUP BY ALL",
                    "--table=pets=@pets.csv",
                    "--threads=2")
                .succeeded())
        .isEqualTo("name,age,legs\nAda,36,6\n");
  }

  @Test
  void readsFoldersAndGlobs() {
    assertThat(sql("SELECT k, count(*) AS n FROM '@by' GROUP BY k ORDER BY k").succeeded())
        .isEqualTo("k,n\n1,3\n2,3\n");
    assertThat(sql("SELECT count(*) AS n FROM t", "--table=t=@by/k=2/*.vortex").succeeded())
        .isEqualTo("n\n3\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM t",
        "SELECT count(pet) FROM t WHERE owner IS NOT NULL",
        "SELECT legs FROM (SELECT pet, legs FROM t) ORDER BY 1",
        "SELECT c FROM t AS u(a, b, c) ORDER BY 1",
        "SELECT * EXCLUDE (owner) FROM t ORDER BY 1",
        "WITH unused AS (SELECT owner FROM t) SELECT max(legs) FROM t",
        "SELECT a.pet, b.legs FROM t a JOIN t b USING (owner) ORDER BY 1, 2"
      })
  void columnsThatAreNotConvertedKeepTheirNamesAndPlaces(String statement) {
    assertThat(sql(statement, "--table=t=@pets.arrow").succeeded())
        .isEqualTo(sql(statement, "--table=t=@pets.vortex").succeeded());
  }

  @Test
  void onlyWhatIsUsedIsRead() {
    String people = "--table=t=@people.parquet";
    assertThat(
            sql("SELECT sum(age) AS n FROM (FROM t)", people, "--type=name=i64", "--table=u=@none")
                .succeeded())
        .isEqualTo("n\n36\n");
    assertThat(sql("SELECT name FROM t", people, "--type=name=i64").failedWith(1)).contains("Ada");
  }

  @Test
  void anOptionAppliesToTheTablesThatItSuitsAndMustSuitOne() {
    String join =
        "SELECT legs || age AS x FROM '@pets.csv', '@people.parquet' WHERE pet = 'cat' AND age > 0";
    assertThat(sql(join, "--type=legs=decimal(3,1)", "--header-line=1").succeeded())
        .isEqualTo("x\n4.036\n");
    assertThat(sql(join, "--type=lges=i8").failedWith(1)).contains("lges", "legs");
    assertThat(sql("FROM '@pets.vortex'", "--header-line=1").failedWith(2)).contains("CSV");
  }

  @Test
  void repeatedNamesSurviveInEveryFormat() {
    String statement = "SELECT 1 AS a, 2 AS a, 3 AS a_1";
    assertThat(sql(statement).succeeded()).isEqualTo("a,a,a_1\n1,2,3\n");
    assertThat(sql(statement, "--format=jsonl").succeeded())
        .isEqualTo("{\"a\":1,\"a_2\":2,\"a_1\":3}\n");
    assertThat(sql(statement, "--format=table").succeeded())
        .matches("(?s) *a +a +a_1\n.*\n *1 +2 +3\n");
  }

  @Test
  void aSavedFileReadsAsACleanOne() throws IOException {
    byte[] saved =
        "\uFEFF-- it's a note\r\nSELECT 'é;\r\nb' AS x\r\n; /* done; */\r\n-- end".getBytes(UTF_8);
    Files.write(folder.resolve("saved.sql"), saved);
    assertThat(sql("-f", "@saved.sql").succeeded()).isEqualTo("x\n\"é;\nb\"\n");
    assertThat(Run.reading(saved, "sql").succeeded()).isEqualTo("x\n\"é;\nb\"\n");
    for (byte[] other : List.of("SELECT 'é'".getBytes(ISO_8859_1), "SELECT 1".getBytes(UTF_16))) {
      assertThat(Run.reading(other, "sql").failedWith(1)).contains("standard input is not UTF-8");
    }
  }

  @Test
  void explainsWithAndWithoutRunning() {
    String statement = "SELECT pet FROM '@pets.vortex' WHERE legs > 1";
    String plan = sql(statement, "--explain").succeeded();
    assertThat(plan).contains("legs > 1").doesNotContain("2 rows");
    assertThat(sql("/* how? */ explain " + statement).succeeded()).isEqualTo(plan);
    Run measured = sql(statement, "--explain", "--stats");
    assertThat(measured.succeeded()).contains("legs > 1", "2 rows").doesNotContain("hen");
    assertThat(measured.err()).startsWith("2 rows in ");
    assertThat(sql("EXPLAIN ANALYZE " + statement).succeeded()).contains("2 rows");
  }

  @Test
  void mistakesAreNamed() {
    assertThat(sql("SELECT 1 WHERE 2 > ?").failedWith(1)).contains("parameter");
    assertThat(sql("SELECT 1; SELECT 2").failedWith(1)).contains("one statement");
    assertThat(sql("FROM '@none.csv'").failedWith(1)).contains("none.csv");
    assertThat(sql("FROM ''").failedWith(1)).contains("empty");
    assertThat(sql("FROM pest", "--table=pets=@pets.csv").failedWith(1)).contains("pest", "pets");
    assertThat(sql("-f", "@none.sql").failedWith(1)).contains("none.sql: no such file");
    assertThat(sql("-f", "@by").failedWith(1)).contains("by").doesNotContain("output");
    assertThat(sql().failedWith(2)).contains("no statement");
    assertThat(sql("SELECT 1", "-f", "@saved.sql").failedWith(2)).contains("not both");
    assertThat(sql("SELECT 1", "--table=pets").failedWith(2)).contains("NAME=PATH");
    assertThat(sql("SELECT 1", "--table=a=b", "--table=a=c").failedWith(2)).contains("twice");
  }
}
