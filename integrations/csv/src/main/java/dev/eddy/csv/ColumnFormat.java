package dev.eddy.csv;

import dev.eddy.csv.cell.DateFieldOrder;
import dev.eddy.data.DataType;

/// A column's type, where it stands in one file's rows, and how that file writes its cells.
record ColumnFormat(
    String name, DataType type, int position, char decimalMark, DateFieldOrder dateOrder) {}
