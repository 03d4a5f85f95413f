package dev.eddy.arrow;

import dev.eddy.TableWriter;

/// The values of one vector of a record batch.
@FunctionalInterface
interface Values {
  /// Writes the value in `row` at the writer's `index`.
  void write(TableWriter writer, int index, int row);

  /// Words the failure of one value.
  interface Complaint {
    RuntimeException about(int column, int row, RuntimeException cause);
  }

  /// Appends rows, up to the first that is not valid.
  static void writeRows(Values[] columns, int rows, TableWriter writer, Complaint complaint) {
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns.length; column++) {
        try {
          columns[column].write(writer, column, row);
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
          writer.discardRow();
          throw complaint.about(column, row, e);
        }
      }
      writer.endRow();
    }
  }
}
