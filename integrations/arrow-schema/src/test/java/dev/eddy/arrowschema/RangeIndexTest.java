package dev.eddy.arrowschema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangeIndexTest {
  private static RangeIndex find(String name, long start, long stop, long step, long rows) {
    String json =
        """
        {"index_columns": [{"kind": "range", "name": %s, "start": %d, "stop": %d, "step": %d}],
         "attributes": {"mean": NaN}}\
        """
            .formatted(name, start, stop, step);
    return RangeIndex.of(Map.of("pandas", json), List.of("x"), () -> rows);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 3, 1, 3",
    "5, 10, 2, 3",
    "5, 11, 2, 3",
    "3, -1, -2, 2",
    "7, 7, 1, 0",
    "-9000000000000000000, 9000000000000000000, 6000000000000000000, 3"
  })
  void onlyARangeAsLongAsTheFileCounts(long start, long stop, long step, long rows) {
    assertThat(find("\"id\"", start, stop, step, rows))
        .isEqualTo(new RangeIndex("id", start, step));
    assertThat(find("\"id\"", start, stop, step, rows + 1)).isNull();
    assertThat(find("\"id\"", start, stop, step, rows - 1)).isNull();
  }

  @Test
  void anUnnamedRangeIsNoColumn() {
    assertThat(find("null", 0, 2, 1, 2)).isNull();
  }

  @Test
  void aNameThatAColumnHasGivesWay() {
    assertThat(find("\"x\"", 0, 2, 1, 2).name()).isEqualTo("__index_level_0__");
  }
}
