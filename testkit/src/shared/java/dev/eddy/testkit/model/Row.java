package dev.eddy.testkit.model;

import dev.eddy.data.Batch;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// One row of a result, as [Plain] values.
public record Row(long index, List<Object> values) {
  /// What stands for a row that was asked for and is not there.
  static Row missing(int width) {
    return new Row(-1, Collections.nCopies(width, null));
  }

  public static List<Row> of(Batch batch) {
    List<Row> rows = new ArrayList<>();
    for (int row = 0; row < batch.rowCount(); row++) {
      List<Object> values = new ArrayList<>();
      for (int column = 0; column < batch.schema().size(); column++) {
        values.add(Plain.read(batch.column(column), row));
      }
      rows.add(new Row(batch.rowIndex(row), values));
    }
    return rows;
  }

  /// Fails at the first difference. In a group's row, either zero may stand for both.
  public static void assertSame(List<Row> actual, List<Row> expected) {
    for (int i = 0; i < Math.max(actual.size(), expected.size()); i++) {
      Row ours = i < actual.size() ? actual.get(i) : null;
      Row plain = i < expected.size() ? expected.get(i) : null;
      if (ours == null || plain == null || !ours.canonical().equals(plain.canonical())) {
        throw new AssertionError(
            "row %d of %d is %s, but of the %d expected it is %s"
                .formatted(i, actual.size(), ours, expected.size(), plain));
      }
    }
  }

  private Row canonical() {
    return index >= 0 ? this : new Row(index, values.stream().map(Plain::canonical).toList());
  }
}
