package dev.eddy.memory.type;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.Schema;
import java.util.List;
import java.util.stream.IntStream;

/// The fields of a struct, whose names may repeat in a file. Every [Schema] is one.
public final class Fields extends Schema {
  private final List<String> names;
  private final List<Type> types;

  public Fields(List<String> names, List<Type> types) {
    super(names, types);
    this.names = List.copyOf(names);
    this.types = List.copyOf(types);
  }

  public static Fields of(Schema schema) {
    return (Fields) requireNonNull(schema);
  }

  @Override
  public Type type(int index) {
    return types.get(index);
  }

  /// The field of this name that has `occurrence` others of the same name before it, or -1.
  public int indexOf(String name, int occurrence) {
    int index = indexOf(name);
    for (int left = occurrence; left > 0 && index >= 0; left--) {
      do {
        index++;
      } while (index < size() && !name(index).equals(name));
      index = index < size() ? index : -1;
    }
    return index;
  }

  public List<String> names() {
    return names;
  }

  public List<Type> types() {
    return types;
  }

  /// Throws [IllegalArgumentException] unless these fields, by position, have the types of
  /// `values`, or ones that admit more nulls.
  public void requireRoomFor(Fields values) {
    if (!holds(values)) {
      throw new IllegalArgumentException("the columns " + this + " cannot hold " + values);
    }
  }

  private boolean holds(Fields values) {
    return size() == values.size()
        && IntStream.range(0, size()).allMatch(i -> holds(type(i), values.type(i)));
  }

  private static boolean holds(Type type, Type value) {
    return type.kind() == value.kind()
        && (type.isNullable() || !value.isNullable())
        && switch (type.shape()) {
          case STRUCT -> type.fields().holds(value.fields());
          case LIST -> holds(type.element(), value.element());
          case FIXED_LIST ->
              type.listSize() == value.listSize() && holds(type.element(), value.element());
          default -> type.nullable().equals(value.nullable());
        };
  }
}
