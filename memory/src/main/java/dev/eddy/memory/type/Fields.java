package dev.eddy.memory.type;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The fields of a struct, whose names may repeat in a file. `Schema` is its public face.
public final class Fields {
  private final List<String> names;
  private final List<Type> types;
  private final Map<String, Integer> positions;

  public Fields(List<String> names, List<Type> types) {
    if (names.size() != types.size()) {
      throw new IllegalArgumentException(
          names.size() + " field names for " + types.size() + " types");
    }
    this.names = List.copyOf(names);
    this.types = List.copyOf(types);
    positions = HashMap.newHashMap(names.size());
    for (int i = 0; i < names.size(); i++) {
      positions.putIfAbsent(names.get(i), i);
    }
  }

  public int size() {
    return names.size();
  }

  public String name(int index) {
    return names.get(index);
  }

  public Type type(int index) {
    return types.get(index);
  }

  public int indexOf(String name) {
    return positions.getOrDefault(name, -1);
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

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Fields fields
        && names.equals(fields.names)
        && types.equals(fields.types);
  }

  @Override
  public int hashCode() {
    return names.hashCode() * 31 + types.hashCode();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < size(); i++) {
      text.add(name(i) + ": " + type(i));
    }
    return text.toString();
  }
}
