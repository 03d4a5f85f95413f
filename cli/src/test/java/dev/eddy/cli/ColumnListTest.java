package dev.eddy.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnListTest {
  private static List<String> split(String list) {
    Schema.Builder schema = Schema.builder();
    for (String name : List.of("a", "b", "a,b", "it's", "quo\"te", "f(", "", " padded ")) {
      schema.add(name, DataType.i32());
    }
    return ColumnList.split(list, schema.build());
  }

  @Test
  void exactNamesAreTakenOutFirst() {
    assertThat(split("it's,a,b,quo\"te,f(,,b, padded "))
        .containsExactly("it's", "a,b", "quo\"te", "f(", "", "b", " padded ");
  }

  @Test
  void commasInQuotesAndParenthesesDoNotSplit() {
    assertThat(split("coalesce(a, b),'x,''(y',\"c,d\",it's"))
        .containsExactly("coalesce(a, b)", "'x,''(y'", "\"c,d\"", "it's");
  }

  @Test
  void aSpaceMayFollowAComma() {
    assertThat(split("a, b, it's, a + 1 ,b")).containsExactly("a", "b", "it's", "a + 1", "b");
  }
}
