package dev.eddy.exec.join;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.sort.Order;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.JoinCondition;
import dev.eddy.plan.logical.Relation;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the ids of a probe side's keys in a [JoinTable]. One thread at a time.
final class KeyFinder {
  /// A dictionary is looked up whole if it has at most so many values for each row at hand.
  private static final int VALUES_PER_ROW = 16;

  private final JoinTable table;
  private final int[] columns;
  private final Order[] orders;
  private final LongHashTable.Search search = new LongHashTable.Search();

  // For each key: the dictionary that was last looked up, and the id of each of its values.
  private final @Nullable Object[] dictionaries;
  private final GrowableBuffer[] dictionaryIds;
  private long generation = -1;

  KeyFinder(Relation.HashJoin join, JoinTable table, TaskContext context) {
    this.table = table;
    List<JoinCondition.Key> keys = join.condition().keys();
    columns = keys.stream().mapToInt(key -> join.probe().columns().indexOf(key.probe())).toArray();
    orders = keys.stream().map(key -> Order.of(key.probe().type())).toArray(Order[]::new);
    dictionaries = new Object[columns.length];
    dictionaryIds =
        keys.stream().map(_ -> context.resources().newBuffer()).toArray(GrowableBuffer[]::new);
  }

  /// The id of each row's key, or [WordIds#NONE]. They lie in scratch, and may be overwritten.
  Rows find(Chunk input, Workspace w) {
    if (generation != table.generation()) {
      generation = table.generation();
      Arrays.fill(dictionaries, null);
    }
    int count = input.rowCount();
    if (columns.length == 0) {
      Rows ids = w.scratch().rows(count);
      ids.distances().fill(0, 4L * count, table.rows.count() == 0 ? WordIds.NONE : 0);
      return ids;
    }
    Rows ids = find(0, input.column(columns[0]), count, w);
    for (int key = 1; key < columns.length; key++) {
      ids = table.keys.extend(key, ids, find(key, input.column(columns[key]), count, w), search, w);
    }
    return ids;
  }

  private Rows find(int key, Vector values, int count, Workspace w) {
    KeyColumn column = table.keys.columns[key];
    Rows codes = values.codes();
    boolean known = codes != null && dictionaries[key] == values.dictionary();
    if (codes == null || (!known && values.child(0).length() > VALUES_PER_ROW * count)) {
      return column.find(Vectors.flatten(values, w), count, orders[key], search, w);
    }
    int size = values.child(0).length();
    if (!known) {
      Rows found = column.find(values.child(0), size, orders[key], search, w);
      dictionaryIds[key].reserve(4L * size).copyFrom(0, found.distances(), 0, 4L * size);
      dictionaries[key] = values.dictionary();
    }
    Span ids = Vectors.lookup(4, dictionaryIds[key].span(), size, codes, w);
    return column.withNulls(w.scratch().rows(ids, count), values.validity());
  }
}
