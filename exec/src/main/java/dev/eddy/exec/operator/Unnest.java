package dev.eddy.exec.operator;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Operator;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.term.Term;
import java.util.List;

/// Runs a [Relation.Unnest].
public final class Unnest implements Operator {
  private final TaskContext context;
  private final boolean keepsEmpty;
  private final int[] listColumns;
  private final Type[] elementTypes;
  private final Vector[] lists;
  private final Chunk output;

  // The next element to give: its row of the input, and its place in that row's lists.
  private int row;
  private int place;

  public Unnest(Relation.Unnest unnest, TaskContext context) {
    this.context = context;
    keepsEmpty = unnest.keepsEmpty();
    List<Term.Column> given = unnest.input().columns();
    listColumns =
        unnest.elements().stream().mapToInt(e -> given.indexOf((Term.Column) e.term())).toArray();
    elementTypes = unnest.elements().stream().map(e -> e.column().type()).toArray(Type[]::new);
    lists = new Vector[listColumns.length];
    output = new Chunk(given.size() + listColumns.length);
  }

  @Override
  public Step accept(Chunk input) {
    Workspace w = context.workspace();
    for (int i = 0; i < lists.length; i++) {
      lists[i] = Vectors.flatten(input.column(listColumns[i]), w);
    }
    Rows rows = w.scratch().rows(context.settings().batchRows());
    Rows places = w.scratch().rows(rows.count());
    list(input.rowCount(), rows, places);
    boolean done = row == input.rowCount();
    row = done ? 0 : row;
    if (rows.count() == 0) {
      return Step.NEED_INPUT;
    }
    for (int i = 0; i < input.columnCount(); i++) {
      output.setColumn(i, Vectors.takeUnexpanded(input.column(i), rows, w));
    }
    for (int i = 0; i < lists.length; i++) {
      output.setColumn(
          input.columnCount() + i, elements(lists[i], elementTypes[i], rows, places, w));
    }
    output.setRows(rows.count(), input.rowIndex(0), null);
    return done ? Step.OUTPUT : Step.MORE_OUTPUT;
  }

  /// Lists the row and the place of the next elements, for as long as there is room.
  private void list(int rowCount, Rows rows, Rows places) {
    int count = 0;
    while (row < rowCount && count < rows.count()) {
      int longest = keepsEmpty ? 1 : 0;
      for (Vector list : lists) {
        longest = Math.max(longest, sizeOf(list, row));
      }
      for (; place < longest && count < rows.count(); count++) {
        rows.set(count, row);
        places.set(count, place++);
      }
      if (place == longest) {
        row++;
        place = 0;
      }
    }
    rows.truncate(count);
  }

  private static int sizeOf(Vector lists, int row) {
    return lists.isNull(row) ? 0 : lists.listSize(row);
  }

  private static Vector elements(Vector lists, Type type, Rows rows, Rows places, Workspace w) {
    Scratch scratch = w.scratch();
    if (lists.child(0).length() == 0) {
      return Vectors.nulls(type, rows.count(), scratch);
    }
    Rows picks = scratch.rows(rows.count());
    Mask present = scratch.mask(rows.count()).fill(true);
    for (int i = 0; i < rows.count(); i++) {
      boolean has = places.get(i) < sizeOf(lists, rows.get(i));
      picks.set(i, has ? lists.listOffset(rows.get(i)) + places.get(i) : 0);
      if (!has) {
        present.clear(i);
      }
    }
    Vector taken = Vectors.take(lists.child(0), picks, w).setType(type);
    return present.count() == rows.count() ? taken : taken.addNulls(present, scratch);
  }

  @Override
  public Chunk output() {
    return output;
  }

  @Override
  public void stop() {
    row = 0;
    place = 0;
  }
}
