package dev.eddy.table;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Names a column, or a field within one. It keeps its meaning in a table whose columns have been
/// added to or reordered. Immutable, and compared without garbage.
public final class ColumnPath {
  /// The number of each row in its table, which reads like a column that no part stores.
  public static final ColumnPath ROW_INDEX = new ColumnPath(List.of(), 0);

  private final String[] names;
  private final int occurrence;

  /// @param names a top-level column, and then any fields within it
  /// @param occurrence how many top-level columns of the same name come before it
  public ColumnPath(List<String> names, int occurrence) {
    this.names = names.toArray(String[]::new);
    this.occurrence = occurrence;
  }

  /// The path of a top-level column.
  public static ColumnPath of(Fields columns, int index) {
    String name = columns.name(index);
    List<String> earlier = columns.names().subList(columns.indexOf(name), index);
    return new ColumnPath(List.of(name), Collections.frequency(earlier, name));
  }

  /// The path of a field of the struct that this names.
  public ColumnPath field(String name) {
    return new ColumnPath(
        Stream.concat(Arrays.stream(names), Stream.of(name)).toList(), occurrence);
  }

  public boolean isTopLevel() {
    return names.length == 1;
  }

  /// The number of its top-level column, or -1 if there is none.
  public int columnIn(Fields columns) {
    return columns.indexOf(names[0], occurrence);
  }

  /// The field numbers that lead to it, or null if it is not there.
  public @Nullable List<Integer> numbersIn(Fields columns) {
    List<Integer> numbers = new ArrayList<>();
    Type type = Type.struct(columns);
    for (String name : names) {
      int number =
          type.kind() != Kind.STRUCT
              ? -1
              : type.fields().indexOf(name, numbers.isEmpty() ? occurrence : 0);
      if (number < 0) {
        return null;
      }
      numbers.add(number);
      type = type.fields().type(number);
    }
    return numbers;
  }

  /// Its type, which is nullable if any struct around it is; or null if it is not there.
  public @Nullable Type typeIn(Fields columns) {
    if (names.length == 0) {
      return Type.I64;
    }
    List<Integer> numbers = numbersIn(columns);
    if (numbers == null) {
      return null;
    }
    Type type = Type.struct(columns);
    for (int number : numbers) {
      Type field = type.fields().type(number);
      type = type.isNullable() ? field.nullable() : field;
    }
    return type;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnPath path
        && occurrence == path.occurrence
        && Arrays.equals(names, path.names);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(names) + occurrence;
  }

  @Override
  public String toString() {
    return names.length == 0 ? "row_index()" : Sql.path(List.of(names));
  }
}
