package dev.eddy.data;

import dev.eddy.memory.batch.ColumnView;
import org.jspecify.annotations.Nullable;

/// One column of a [Batch], borrowed for as long as the batch is, and by the same threads. A null
/// reads as 0 or empty, unless a getter says otherwise.
///
/// A row out of range throws [IndexOutOfBoundsException]. The `as` methods give the typed views
/// that [Columns] describes, and throw [IllegalArgumentException] if the column is of another type.
public sealed interface Column
    permits BinaryColumn,
        BooleanColumn,
        DecimalColumn,
        FixedWidthColumn,
        ListColumn,
        StructColumn,
        ColumnView {
  DataType type();

  int rowCount();

  boolean isNull(int row);

  /// False if it is certain that no row is null, so that a loop can leave out [#isNull].
  boolean mayHaveNulls();

  /// A value as a Java object, or null. Allocates.
  ///
  /// | Type | Class |
  /// |---|---|
  /// | Integers | The least of `Byte`, `Short`, `Integer`, `Long` and `BigInteger` that holds them all |
  /// | Floats, decimals, bools | `Float` or `Double`, `BigDecimal`, `Boolean` |
  /// | Text and variants, binary, UUIDs | `String`, `byte[]`, `UUID` |
  /// | Dates, times | `LocalDate`, `LocalTime` |
  /// | Timestamps | `Instant` if they have a zone, and else `LocalDateTime` |
  /// | Lists; maps and structs | `List`; `Map`, in order |
  @Nullable Object getObject(int row);

  LongColumn asLongs();

  FloatColumn asFloats();

  DoubleColumn asDoubles();

  BooleanColumn asBooleans();

  StringColumn asStrings();

  BinaryColumn asBinaries();

  DecimalColumn asDecimals();

  StructColumn asStructs();

  ListColumn asLists();
}
