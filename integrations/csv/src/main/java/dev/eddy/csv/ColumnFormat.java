package dev.eddy.csv;

import dev.eddy.data.DataType;

/// A column's type, and how its cells are written.
record ColumnFormat(String name, DataType type, char decimalMark, DateOrder dateOrder) {
  static ColumnFormat of(String name, DataType type) {
    return new ColumnFormat(name, type, '.', DateOrder.DMY);
  }
}
