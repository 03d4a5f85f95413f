package dev.eddy.exec.aggregate;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Term;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Numbers the groups of one or more key columns from 0, in the order first seen.
///
/// Each column numbers its own values. The ids of the first are paired with those of the second,
/// the ids of those pairs with those of the third, and so on. Where every key is a small
/// dictionary, the codes together lead straight to a group that has been seen. One thread at a
/// time.
final class GroupKeys {
  private final ValueIds[] columns;
  private final PairIds[] pairs;

  /// The group of each combination of codes of [#dictionaries], if there are several keys.
  private final KnownIds byCodes;

  private final @Nullable Object[] dictionaries;

  GroupKeys(MemoryAccount memory, List<Term> keys) {
    columns = keys.stream().map(key -> new ValueIds(memory, key.type())).toArray(ValueIds[]::new);
    pairs = keys.stream().skip(1).map(_ -> new PairIds(memory)).toArray(PairIds[]::new);
    byCodes = new KnownIds(memory);
    dictionaries = new Object[keys.size()];
  }

  int count() {
    return countOfFirst(columns.length);
  }

  private int countOfFirst(int keys) {
    return keys == 1 ? columns[0].count() : pairs[keys - 2].count();
  }

  /// The group of each row, in scratch. The keys are the first columns of `rows`.
  Rows assign(Chunk rows, Workspace w) {
    Rows codes = combinedCodes(rows, w.scratch());
    Rows groups = codes == null ? null : byCodes.translate(codes, w);
    if (groups == null) {
      groups = assignByKey(rows, w);
      for (int row = 0; codes != null && row < codes.count(); row++) {
        byCodes.set(codes.get(row), groups.get(row));
      }
    }
    return groups;
  }

  private Rows assignByKey(Chunk rows, Workspace w) {
    Rows groups = columns[0].assign(rows.column(0), w);
    for (int key = 1; key < columns.length; key++) {
      Rows values = columns[key].assign(rows.column(key), w);
      groups = pairs[key - 1].assign(groups, countOfFirst(key), values, columns[key].count(), w);
    }
    return groups;
  }

  /// As [#assign], if every key is a dictionary and every group is known by its codes; or else
  /// null.
  @Nullable Rows findKnown(Chunk rows, Workspace w) {
    if (columns.length == 1) {
      return columns[0].findKnown(rows.column(0), w);
    }
    Rows codes = combinedCodes(rows, w.scratch());
    return codes == null ? null : byCodes.translate(codes, w);
  }

  /// Each row's place in [#byCodes]; null unless there are several keys, and all are small
  /// dictionaries.
  private @Nullable Rows combinedCodes(Chunk rows, Scratch scratch) {
    long combinations = 1;
    for (int key = 0; key < columns.length; key++) {
      Vector column = rows.column(key);
      combinations *= column.codes() == null ? 0 : ValueIds.codeBound(column);
      if (columns.length == 1 || combinations == 0 || combinations > KnownIds.MOST_COMBINED) {
        return null;
      }
    }
    Rows codes = ValueIds.codes(rows.column(0), scratch);
    for (int key = 0; key < columns.length; key++) {
      Vector column = rows.column(key);
      if (column.dictionary() != dictionaries[key]) {
        dictionaries[key] = column.dictionary();
        byCodes.clear();
      }
      if (key > 0) {
        codes =
            KnownIds.combine(
                codes, ValueIds.codeBound(column), ValueIds.codes(column, scratch), scratch);
      }
    }
    byCodes.reserve((int) combinations);
    return codes;
  }

  /// Sets the first columns of `out` to the keys of `count` groups.
  void read(int from, int count, Chunk out, Workspace w) {
    Rows groups = w.scratch().rows(count);
    groups.setRange(0, from, count);
    for (int key = columns.length - 1; key > 0; key--) {
      Rows values = w.scratch().rows(count);
      for (int i = 0; i < count; i++) {
        values.set(i, pairs[key - 1].second(groups.get(i)));
        groups.set(i, pairs[key - 1].first(groups.get(i)));
      }
      out.setColumn(key, columns[key].values(values, w.scratch()));
    }
    out.setColumn(0, columns[0].values(groups, w.scratch()));
  }

  void release() {
    byCodes.release();
    Arrays.fill(dictionaries, null);
    for (ValueIds column : columns) {
      column.release();
    }
    for (PairIds pair : pairs) {
      pair.release();
    }
  }
}
