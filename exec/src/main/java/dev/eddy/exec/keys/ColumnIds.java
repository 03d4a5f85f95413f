package dev.eddy.exec.keys;

import dev.eddy.encodings.array.Integers;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.List;

/// Stands between one of a key's several columns and the table, and may put ids in place of its
/// values. It does so for text, which then has a fixed size; and for few integers that lie far
/// apart, which then fill a range. One thread at a time.
final class ColumnIds {
  /// So many of a dictionary's values tell how far apart they all lie.
  private static final int SAMPLE = 32;

  /// The mean gap from which integers are too sparse for an array.
  private static final int WIDE_GAP = 16;

  private final KeyIds ids;
  private final boolean text;

  /// That of the column as the table has it.
  final Type storedType;

  private boolean active;

  ColumnIds(MemoryAccount memory, Type type) {
    ids = new KeyIds(memory, List.of(type), 0);
    text = type.shape() == Shape.VIEWS;
    storedType = text ? Type.I32 : type;
    active = text;
  }

  static boolean suits(Type type) {
    return type.shape() == Shape.VIEWS
        || (type.isIntegerBacked() && (type.width() == 4 || type.width() == 8));
  }

  /// Decides whether to use ids, going by the rows that come while the table is empty.
  void start(Vector column) {
    active = text || (column.codes() != null && areSparse(column.child(0)));
  }

  private static boolean areSparse(Vector values) {
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < Math.min(SAMPLE, values.length()); i++) {
      if (!values.isNull(i)) {
        min = Math.min(min, (double) values.longAt(i));
        max = Math.max(max, (double) values.longAt(i));
      }
    }
    return max - min > (double) WIDE_GAP * values.length();
  }

  boolean isActive() {
    return active;
  }

  /// The distinct values that have ids.
  int count() {
    return ids.count();
  }

  /// The id of each row, as a flat vector in scratch.
  Vector encode(Vector column, Workspace w) {
    Rows ends = column.validity() == null ? column.runEnds() : null;
    Rows found =
        ends == null
            ? ids.assign(column, w)
            : Vectors.expand(ids.assign(column.child(0), w), ends, w);
    Vector narrow = w.scratch().vector(Type.I32, found.count()).setData(found.distances());
    return w.scratch()
        .vector(storedType, found.count())
        .setData(Integers.widen(narrow, storedType.width(), w));
  }

  /// The values that some ids stand for, in scratch. Long strings are borrowed until [#release].
  Vector decode(Vector stored, Scratch scratch) {
    int count = stored.length();
    if (storedType.width() == 4) {
      return ids.values(0, scratch.rows(stored.data(), count), scratch);
    }
    Rows listed = scratch.rows(count);
    for (int i = 0; i < count; i++) {
      listed.set(i, stored.data().getInt(8L * i));
    }
    return ids.values(0, listed, scratch);
  }

  /// See [KeyIds#release(boolean)].
  void release(boolean expectsAsMany) {
    ids.release(expectsAsMany);
  }
}
