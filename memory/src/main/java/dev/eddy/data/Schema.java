package dev.eddy.data;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The names and types of a table's columns or a struct's fields. Immutable, and compared by value.
///
/// Names are any text, the empty string included, and are case-sensitive.
public final class Schema {
  final Fields fields;

  Schema(Fields fields) {
    this.fields = fields;
  }

  public int size() {
    return fields.size();
  }

  public String name(int index) {
    return fields.name(index);
  }

  public DataType type(int index) {
    return new DataType(fields.type(index));
  }

  /// The position of the first column with this name, or -1.
  public int indexOf(String name) {
    return fields.indexOf(name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schema that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return fields.toString();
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
      if (columns.putIfAbsent(requireNonNull(name), type.type) != null) {
        throw new IllegalArgumentException("there is already a column named \"" + name + "\"");
      }
      return this;
    }

    public Schema build() {
      return new Schema(new Fields(List.copyOf(columns.keySet()), List.copyOf(columns.values())));
    }
  }
}
