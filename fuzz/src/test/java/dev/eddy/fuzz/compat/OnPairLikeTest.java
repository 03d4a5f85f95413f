package dev.eddy.fuzz.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// LIKE on the tokens of a real OnPair dictionary, against regular expressions.
class OnPairLikeTest {
  private static final Fixture FILE = Fixture.committed("0.95.0/shapes-default");

  /// A piece of two neighbouring rows, so that some needles exist only across the end of a row.
  private static String needle(List<String> rows, Random random) {
    int row = random.nextInt(rows.size() - 1);
    int[] text = (rows.get(row) + rows.get(row + 1)).codePoints().toArray();
    int length = random.nextInt(1, 16);
    return new String(text, random.nextInt(text.length - length), length);
  }

  @ParameterizedTest
  @ValueSource(strings = {"LIKE", "NOT LIKE"})
  void oneCursorAnswersPatternAfterPattern(String operator) {
    assertThat(Census.of(FILE.file()).arrays()).contains("vortex.onpair");
    SourceColumn urls =
        FILE.columns().stream()
            .filter(column -> column.name().equals("url"))
            .findFirst()
            .orElseThrow();
    List<String> rows =
        IntStream.range(0, FILE.source().rowCount).mapToObj(row -> (String) urls.at(row)).toList();
    Random random = new Random(1);
    try (Eddy eddy = Eddy.create();
        Table table = eddy.open(FILE.file());
        Cursor cursor = table.select("id").where("url " + operator + " ?").prepare().cursor()) {
      for (int i = 0; i < 200; i++) {
        String shape = List.of("%A%", "%A%", "%A", "%A%B%", "https%A%").get(i % 5);
        String pattern =
            shape.replace("A", needle(rows, random)).replace("B", needle(rows, random));
        Pattern regex = Pattern.compile(Pattern.quote(pattern).replace("%", "\\E.*\\Q"));
        List<Integer> found = new ArrayList<>();
        for (cursor.setString(0, pattern).execute(); cursor.next(); ) {
          for (int row = 0; row < cursor.batch().rowCount(); row++) {
            found.add((int) cursor.batch().rowIndex(row));
          }
        }
        IntStream expected =
            IntStream.range(0, rows.size())
                .filter(row -> regex.matcher(rows.get(row)).matches() == operator.equals("LIKE"));
        assertThat(found).as(pattern).isEqualTo(expected.boxed().toList());
      }
    }
  }
}
