package dev.eddy.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnPathTest {
  private static final Type POINT =
      Type.struct(new Fields(List.of("x", "y"), List.of(Type.I64, Type.F64)));
  private static final Fields COLUMNS =
      new Fields(List.of("a", "p", "a"), List.of(Type.I64, POINT.nullable(), Type.UTF8));

  @Test
  void columnsOfOneNameAreToldApartByTheirOrder() {
    assertThat(ColumnPath.of(COLUMNS, 0)).isNotEqualTo(ColumnPath.of(COLUMNS, 2));
    Fields moved = new Fields(List.of("new", "a", "a"), List.of(Type.BOOL, Type.I64, Type.UTF8));
    assertThat(ColumnPath.of(COLUMNS, 2).columnIn(moved)).isEqualTo(2);
    assertThat(ColumnPath.of(COLUMNS, 0).columnIn(moved)).isEqualTo(1);
    assertThat(ColumnPath.of(COLUMNS, 2).typeIn(new Fields(List.of("a"), List.of(Type.I64))))
        .isNull();
  }

  @Test
  void aFieldIsFoundByNameAndTakesItsStructsNulls() {
    ColumnPath y = new ColumnPath(List.of("p", "y"), 0);
    assertThat(y.numbersIn(COLUMNS)).containsExactly(1, 1);
    assertThat(y.typeIn(COLUMNS)).isEqualTo(Type.F64.nullable());
    assertThat(y).hasToString("p.y");
    assertThat(new ColumnPath(List.of("p", "z"), 0).numbersIn(COLUMNS)).isNull();
    assertThat(new ColumnPath(List.of("a", "y"), 0).numbersIn(COLUMNS)).isNull();
  }
}
