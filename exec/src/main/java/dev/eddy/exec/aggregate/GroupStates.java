package dev.eddy.exec.aggregate;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.Span;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Each group's running values, side by side in one record, so that a row misses the cache once for
/// all its aggregates. A *field* is where one of them lies in a record: a long, which starts as 0.
final class GroupStates {
  private final StateUpdates updates = new StateUpdates(this);
  private int words;
  private @Nullable PagedBuffer records;

  /// For an accumulator that is being built.
  int newField() {
    return 8 * words++;
  }

  int wordCount() {
    return words;
  }

  /// Borrows records that start with [#wordCount] longs, once every field has been made.
  void setRecords(PagedBuffer records) {
    this.records = records;
  }

  PagedBuffer records() {
    return requireNonNull(records);
  }

  /// The way to change a field for many rows.
  StateUpdates updates() {
    return updates;
  }

  long get(int group, int field) {
    return records().page(group).getLong(records().offset(group) + field);
  }

  void set(int group, int field, long value) {
    records().page(group).setLong(records().offset(group) + field, value);
  }

  /// Copies one field of every record, all of which lie in the first page.
  void copyTo(int field, long[] values) {
    Span page = records().page(0);
    long stride = records().elementBytes();
    for (int group = 0, count = records().size(); group < count; group++) {
      values[group] = page.getLong(group * stride + field);
    }
  }

  void copyFrom(int field, long[] values) {
    Span page = records().page(0);
    long stride = records().elementBytes();
    for (int group = 0, count = records().size(); group < count; group++) {
      page.setLong(group * stride + field, values[group]);
    }
  }

  /// As [#read], as a vector of i64.
  Vector save(int field, int from, int count, Scratch scratch) {
    return scratch.vector(Type.I64, count).setData(read(field, from, count, scratch));
  }

  /// A copy of one field of `count` groups, in scratch.
  Span read(int field, int from, int count, Scratch scratch) {
    PagedBuffer all = records();
    Span values = scratch.allocate(8L * count);
    for (int done = 0, part; done < count; done += part) {
      int group = from + done;
      part = Math.min(count - done, all.restOfPage(group));
      copy(all.page(group), all.offset(group) + field, all.elementBytes(), part, values, done);
    }
    return values;
  }

  private static void copy(Span page, long at, long stride, int count, Span values, int first) {
    for (int i = 0; i < count; i++) {
      values.setLong(8L * (first + i), page.getLong(at + i * stride));
    }
  }
}
