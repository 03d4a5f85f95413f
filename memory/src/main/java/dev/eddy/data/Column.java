package dev.eddy.data;

import dev.eddy.memory.batch.ColumnView;

/// One column of a [Batch], borrowed for as long as the batch is, and by the same threads. A null
/// reads as 0 or empty.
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
