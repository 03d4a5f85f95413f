package dev.eddy.data;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.RecordTypes;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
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

  /// As [#indexOf]; or else, as in SQL, the only column that has the name in any letter case.
  int require(String name) {
    int found = indexOf(name);
    int alike = 0;
    for (int i = 0, count = found < 0 ? size() : 0; i < count; i++) {
      if (name(i).equalsIgnoreCase(name)) {
        found = i;
        alike++;
      }
    }
    if (found < 0 || alike > 1) {
      throw new IllegalArgumentException("there is no column \"" + name + "\" among " + names);
    }
    return found;
  }

  /// The same columns, with another type for one of them.
  ///
  /// @throws IllegalArgumentException if there is no such column
  public Schema with(String name, DataType type) {
    List<Type> changed = new ArrayList<>(Fields.of(this).types());
    changed.set(require(name), Type.of(type));
    return new Fields(names, changed);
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

  /// A column for each component of a record, under its name. Only those of primitives admit no
  /// null.
  ///
  /// | Component | Column |
  /// |---|---|
  /// | A primitive other than `char`, or its box | `bool`, `i8` to `i64`, `f32` or `f64` |
  /// | `String` or an enum; `byte[]`; `UUID` | `utf8`; `binary`; `uuid` |
  /// | `BigDecimal`; `BigInteger` | `decimal(38,18)`; `decimal(38,0)` |
  /// | `Instant`, `OffsetDateTime`, `ZonedDateTime` | `timestamp(ns,UTC)`, for the years 1678 to 2261 |
  /// | `LocalDateTime`; `LocalDate`; `LocalTime` | `timestamp(ns)`; `date`; `time(ns)` |
  /// | An array or a `List`; a `Map`; a record | `list`; `map`; `struct` |
  /// | `Optional` | That of its content |
  ///
  /// To choose another, such as a decimal's scale, call [#with].
  ///
  /// @throws IllegalArgumentException if a component is of any other class
  public static Schema of(Class<? extends Record> record) {
    return RecordTypes.fieldsOf(record);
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
