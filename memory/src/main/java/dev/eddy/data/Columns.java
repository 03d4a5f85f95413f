package dev.eddy.data;

import dev.eddy.memory.batch.BatchView;

/// Typed access to columns of equal length: those of a [Batch], or the fields of a [StructColumn].
///
/// Each accessor throws [IllegalArgumentException] if the column is of another type. None
/// allocates. The columns are borrowed with their batch.
public sealed interface Columns permits Batch, StructColumn, BatchView {
  Schema schema();

  /// The column at `index`, whatever its type.
  Column column(int index);

  /// Integers, dates, times, timestamps, and decimals of up to 18 digits as their unscaled value.
  default LongColumn longs(int index) {
    return column(index).asLongs();
  }

  /// f16 and f32.
  default FloatColumn floats(int index) {
    return column(index).asFloats();
  }

  /// f64, and the narrower floats widened.
  default DoubleColumn doubles(int index) {
    return column(index).asDoubles();
  }

  default BooleanColumn booleans(int index) {
    return column(index).asBooleans();
  }

  /// Strings, and variants as JSON text.
  default StringColumn strings(int index) {
    return column(index).asStrings();
  }

  /// Binary values, UUIDs as their 16 bytes, and strings as UTF-8.
  default BinaryColumn binaries(int index) {
    return column(index).asBinaries();
  }

  /// Decimals of any precision.
  default DecimalColumn decimals(int index) {
    return column(index).asDecimals();
  }

  default StructColumn structs(int index) {
    return column(index).asStructs();
  }

  /// Lists of variable or fixed size, and maps as lists of their entries.
  default ListColumn lists(int index) {
    return column(index).asLists();
  }

  /// The first column that has exactly this name, or else the only one that has it in any letter
  /// case. That costs a hash lookup, so find a column once for each batch, and not for each row.
  ///
  /// @throws IllegalArgumentException if there is none
  default Column column(String name) {
    return column(schema().require(name));
  }

  /// As [#longs(int)], by [name][#column(String)].
  default LongColumn longs(String name) {
    return column(name).asLongs();
  }

  /// As [#floats(int)], by [name][#column(String)].
  default FloatColumn floats(String name) {
    return column(name).asFloats();
  }

  /// As [#doubles(int)], by [name][#column(String)].
  default DoubleColumn doubles(String name) {
    return column(name).asDoubles();
  }

  /// As [#booleans(int)], by [name][#column(String)].
  default BooleanColumn booleans(String name) {
    return column(name).asBooleans();
  }

  /// As [#strings(int)], by [name][#column(String)].
  default StringColumn strings(String name) {
    return column(name).asStrings();
  }

  /// As [#binaries(int)], by [name][#column(String)].
  default BinaryColumn binaries(String name) {
    return column(name).asBinaries();
  }

  /// As [#decimals(int)], by [name][#column(String)].
  default DecimalColumn decimals(String name) {
    return column(name).asDecimals();
  }

  /// As [#structs(int)], by [name][#column(String)].
  default StructColumn structs(String name) {
    return column(name).asStructs();
  }

  /// As [#lists(int)], by [name][#column(String)].
  default ListColumn lists(String name) {
    return column(name).asLists();
  }
}
