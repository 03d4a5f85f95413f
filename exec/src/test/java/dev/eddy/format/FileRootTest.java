package dev.eddy.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Table;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.error.CorruptFileException;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.tables.LayoutTree;
import dev.eddy.testkit.tables.Results;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/// What a file holds beside, or in place of, a plain struct of columns.
class FileRootTest extends SampleFiles {
  private static final LayoutTree DATA = LayoutTree.plain(Type.I32, list(1L, 2L, 3L));

  @Test
  void aBareColumnIsNamedValue() {
    Table table = open(DATA.file(Type.I32));
    assertThat(table.schema()).isEqualTo(Schema.builder().add("value", DataType.i32()).build());
    assertThat(Results.rowsWhere(table, "value >= 2")).containsExactly(1L, 2L);
  }

  @Test
  void theColumnsOfANullRowAreNull() {
    Type type = Values.struct(List.of("x"), Type.I32).nullable();
    Table table = open(LayoutTree.plain(type, list(list(1L), null)).file(type));
    assertThat(table.schema().type(0).isNullable()).isTrue();
    assertThat(Results.values(table, "x")).containsExactly(1L, null);
    assertThat(Results.rowsWhere(table, "x IS NULL")).containsExactly(1L);
  }

  @Test
  void userMetadataIsReadByKey() {
    byte[] large = new byte[100_000];
    new Random(0).nextBytes(large);
    Table table =
        open(
            DATA.file(
                Type.I32,
                new TreeMap<>(Map.of("empty", new byte[0], "large", large, "é", new byte[] {7}))));
    assertThat(table.metadataKeys()).containsExactly("empty", "large", "é");
    assertThat(table.metadata("empty")).isEmpty();
    assertThat(table.metadata("large")).isEqualTo(large);
    assertThat(table.metadata("é")).containsExactly(7);
    assertThat(table.metadata("absent")).isNull();
    table.close();
    assertThatThrownBy(table::metadataKeys).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aFileNeedNotHaveUserMetadata() {
    assertThat(open(DATA.file(Type.I32)).metadataKeys()).isEmpty();
  }

  @Test
  void userMetadataOutsideTheFileFailsAlone() {
    byte[] file = DATA.file(Type.I32, Map.of("key", new byte[0x0BAD]));
    int length = new String(file, StandardCharsets.ISO_8859_1).lastIndexOf("\u00ad\u000b");
    file[length + 2] = 1;
    Table table = open(file);
    assertThatThrownBy(() -> table.metadata("key"))
        .isInstanceOf(CorruptFileException.class)
        .hasMessageContaining("user metadata \"key\" lies outside the file");
    assertThat(Results.values(table, "value")).hasSize(3);
  }
}
