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
}
