package dev.eddy.testkit.model;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/// A model as queries see it: in plain values, with an index on its key and some rows deleted.
public final class Subject {
  final int rowCount;
  final List<Term> columns;
  final BitSet deleted;

  /// Null if the model has none.
  final Term key;

  private final Map<Object, Integer> rowOfKey = new HashMap<>();

  public Subject(Model model) {
    this(model, new BitSet());
  }

  public Subject(Model model, BitSet deleted) {
    this.deleted = deleted;
    rowCount = model.rowCount();
    columns = model.terms();
    key = model.fields().name(0).equals(Model.KEY) ? columns.getFirst() : null;
    for (int row = 0; key != null && row < rowCount; row++) {
      rowOfKey.put(key.at(row), row);
    }
  }

  /// -1 if there is none.
  int rowOf(Object key) {
    return rowOfKey.getOrDefault(key, -1);
  }

  /// @param depth how deep its expressions may nest
  public ModelQuery query(Random random, int depth) {
    return new ModelQuery(this, random, depth);
  }
}
