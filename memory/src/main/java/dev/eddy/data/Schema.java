package dev.eddy.data;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// The names and types of a table's columns or a struct's fields. Immutable, and compared by value.
///
/// Names are any text, the empty string included, and are case-sensitive.
public sealed class Schema permits Fields {
  private final List<String> names;
  private final List<DataType> types;
  private final Map<String, Integer> positions;

  /// For Eddy's own subclass. Use [#builder].
  protected Schema(List<String> names, List<? extends DataType> types) {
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

  public DataType type(int index) {
    return types.get(index);
  }

  /// The position of the first column with this name, or -1.
  public int indexOf(String name) {
    return positions.getOrDefault(name, -1);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schema that && names.equals(that.names) && types.equals(that.types);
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

  public static Builder builder() {
    return new Builder();
  }

  /// Collects columns in order. One thread at a time.
  public static final class Builder {
    private final Map<String, Type> columns = new LinkedHashMap<>();

    private Builder() {}

    /// Appends a column, and throws [IllegalArgumentException] if its name is taken.
    public Builder add(String name, DataType type) {
      if (columns.putIfAbsent(requireNonNull(name), Type.of(type)) != null) {
        throw new IllegalArgumentException("there is already a column named \"" + name + "\"");
      }
      return this;
    }

    public Schema build() {
      return new Fields(List.copyOf(columns.keySet()), List.copyOf(columns.values()));
    }
  }
}
