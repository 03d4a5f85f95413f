package dev.eddy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.data.ListColumn;
import dev.eddy.data.Schema;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteMapsTest {
  private static final DataType COUNTS = DataType.map(DataType.utf8(), DataType.i64().nullable());

  @TempDir Path folder;
  private final Eddy eddy = Eddy.create();

  @AfterEach
  void closeEngine() {
    eddy.close();
  }

  private TableWriter open(String file, DataType type) {
    return eddy.write(folder.resolve(file), Schema.builder().add("m", type).build()).open();
  }

  private List<String> commitAndRead(TableWriter writer, String file) {
    writer.commit();
    List<String> rows = new ArrayList<>();
    try (Table table = eddy.open(folder.resolve(file));
        Cursor cursor = table.select().prepare().cursor().execute()) {
      assertThat(table.schema()).isEqualTo(writer.schema());
      while (cursor.next()) {
        for (int row = 0; row < cursor.batch().rowCount(); row++) {
          rows.add(text(cursor.batch().column(0), row));
        }
      }
    }
    return rows;
  }

  private static String text(Column column, int row) {
    if (column.isNull(row)) {
      return "null";
    }
    return switch (column.type().kind()) {
      case MAP, LIST -> {
        ListColumn maps = column.asLists();
        StringJoiner entries = new StringJoiner(", ", "{", "}");
        for (int i = 0; i < maps.length(row); i++) {
          entries.add(text(maps.elements(), maps.offset(row) + i));
        }
        yield entries.toString();
      }
      case STRUCT ->
          text(column.asStructs().column(0), row) + "=" + text(column.asStructs().column(1), row);
      case UTF8 -> column.asStrings().getString(row);
      default -> Long.toString(column.asLongs().get(row));
    };
  }

  private void append(String file, TableWriter writer) {
    try (Table table = eddy.open(folder.resolve(file));
        Cursor cursor = table.select().prepare().cursor().execute()) {
      while (cursor.next()) {
        writer.append(cursor.batch());
      }
    }
  }

  @Test
  void rowsAndBatchesKeepOrderNullsAndEmptyMaps() {
    TableWriter rows = open("rows", COUNTS.nullable());
    rows.beginList(0);
    rows.beginStruct(0).setString(0, "b").setLong(1, 1).endStruct();
    rows.beginStruct(1).setString(0, "a").setNull(1).endStruct();
    rows.endList().endRow();
    rows.setNull(0).endRow();
    rows.beginList(0).endList().endRow();
    assertThat(commitAndRead(rows, "rows")).containsExactly("{b=1, a=null}", "null", "{}");

    TableWriter copy = open("copy", COUNTS.nullable());
    append("rows", copy);
    assertThat(commitAndRead(copy, "copy")).containsExactly("{b=1, a=null}", "null", "{}");
  }

  @Test
  void mapsNestToTheLimitEvenWhenTheInnerOnesHaveNoRows() {
    DataType type = COUNTS;
    for (int level = 1; level < 13; level++) {
      type = DataType.map(DataType.i32(), type.nullable());
    }
    TableWriter writer = open("deep", type);
    writer.beginList(0).beginStruct(0).setLong(0, 7).beginList(1).endList().endStruct();
    writer.endList().endRow();
    assertThat(commitAndRead(writer, "deep")).containsExactly("{7={}}");
    DataType deeper = DataType.map(DataType.i32(), type);
    assertThatThrownBy(() -> open("deeper", deeper)).isInstanceOf(LimitReachedException.class);
  }

  @Test
  void aNullKeyIsRefusedHoweverItComes() {
    Schema entry =
        Schema.builder().add("k", DataType.i32().nullable()).add("v", DataType.i32()).build();
    TableWriter lists = open("lists", DataType.list(DataType.struct(entry)));
    lists.beginList(0).beginStruct(0).setNull(0).setLong(1, 1).endStruct().endList().endRow();
    lists.commit();
    ColumnData ones = ColumnData.values(MemorySegment.ofArray(new int[] {1}));
    ColumnData columns =
        ColumnData.lists(
            MemorySegment.ofArray(new int[] {0, 1}),
            ColumnData.structs(ones.withValidity(MemorySegment.ofArray(new byte[1])), ones));

    TableWriter writer = open("maps", DataType.map(DataType.i32(), DataType.i32()));
    for (Runnable call :
        List.<Runnable>of(
            () -> append("lists", writer),
            () -> writer.append(1, columns),
            () -> writer.beginList(0).beginStruct(0).setNull(0))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessage("column \"m[].key\" of type i32: the keys of a map cannot be null");
    }
    writer.setLong(0, 2).setLong(1, 3).endStruct().endList().endRow();
    assertThat(commitAndRead(writer, "maps")).containsExactly("{2=3}");
  }

  @Test
  void theValuesInAMapAreChecked() {
    MemorySegment offsets = MemorySegment.ofArray(new int[] {0, 1});
    ColumnData entries =
        ColumnData.structs(
            ColumnData.strings(offsets, MemorySegment.ofArray(new byte[] {-1})),
            ColumnData.values(MemorySegment.ofArray(new long[1])));
    try (TableWriter writer = open("maps", COUNTS)) {
      assertThatThrownBy(() -> writer.append(1, ColumnData.lists(offsets, entries)))
          .hasMessageContainingAll("m[].key", "not valid UTF-8");
    }
  }

  @Test
  void aVariantIsRefusedByTheNameOfItsColumn() {
    Schema schema = new Fields(List.of("tags"), List.of(Type.map(Type.UTF8, Type.VARIANT)));
    assertThatThrownBy(() -> eddy.write(folder.resolve("variant"), schema).open())
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContainingAll("\"tags\"", "variant");
    assertThat(folder).isEmptyDirectory();
  }
}
