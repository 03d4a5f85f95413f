package dev.eddy.exec.live;

import dev.eddy.exec.sort.Order;
import dev.eddy.io.index.FileKeys;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;

/// Merges sorted files of one partition into one, with a batch of each in memory.
final class FileMerge extends PartRewrite {
  final List<LiveFile> files;
  private final int[] keyColumns;
  private final int[] directions;
  private final Order[] orders;
  private final VectorBuilder[] gathered;
  private final Chunk merged;

  /// The inputs that have rows left, by their next rows. Only the first may need another batch.
  private final List<Head> heads = new ArrayList<>();

  /// One input's batch.
  private static final class Head {
    final RewriteInput input;
    final int number;
    Chunk rows = new Chunk(0);

    /// The next row to merge.
    int next;

    /// The first that this step has merged.
    int first;

    /// Where that lies among the rows that the step gathers.
    int gatheredAt;

    Head(RewriteInput input, int number) {
      this.input = input;
      this.number = number;
    }
  }

  private final List<Head> all = new ArrayList<>();

  FileMerge(LiveContext table, PartWriter output, List<LiveFile> files) {
    super(table, output);
    this.files = files;
    Fields columns = table.schema.columns();
    List<FileKeys.SortColumn> order = table.schema.order();
    keyColumns = order.stream().mapToInt(FileKeys.SortColumn::column).toArray();
    directions = order.stream().mapToInt(key -> key.descending() ? -1 : 1).toArray();
    orders = order.stream().map(key -> Order.of(columns.type(key.column()))).toArray(Order[]::new);
    gathered =
        columns.types().stream()
            .map(type -> new VectorBuilder(table.memory, type))
            .toArray(VectorBuilder[]::new);
    merged = new Chunk(columns.size());
  }

  @Override
  void start(Generation generation) {
    for (LiveFile file : files) {
      inputs.add(new RewriteInput(table, generation, List.of(file)));
      all.add(new Head(inputs.getLast(), all.size()));
      heads.addFirst(all.getLast());
      refillFirst();
    }
  }

  private void refillFirst() {
    Head head = heads.getFirst();
    Chunk rows = head.input.next();
    head.next = 0;
    head.first = 0;
    if (rows == null) {
      heads.removeFirst();
    } else {
      head.rows = rows;
      placeFirst();
    }
  }

  private void placeFirst() {
    Head head = heads.getFirst();
    int at = 0;
    for (; at + 1 < heads.size() && !precedes(head, head.next, heads.get(at + 1)); at++) {
      heads.set(at, heads.get(at + 1));
    }
    heads.set(at, head);
  }

  /// Whether a row of `a` comes before the next one of `b`. Equal rows keep the order of their
  /// files.
  private boolean precedes(Head a, int row, Head b) {
    for (int key = 0; key < keyColumns.length; key++) {
      Vector left = a.rows.column(keyColumns[key]);
      Vector right = b.rows.column(keyColumns[key]);
      boolean leftNull = left.isNull(row);
      boolean rightNull = right.isNull(b.next);
      int sign =
          leftNull || rightNull
              ? Boolean.compare(leftNull, rightNull)
              : directions[key] * Integer.signum(orders[key].compare(left, row, right, b.next));
      if (sign != 0) {
        return sign < 0;
      }
    }
    return a.number < b.number;
  }

  /// Where the first head's rows stop coming before the second's, by doubling and then halving.
  private int endOfRun(Head head) {
    int high = head.rows.rowCount();
    if (heads.size() == 1) {
      return high;
    }
    Head rival = heads.get(1);
    int low = head.next + 1;
    for (int stride = 1; low < high; stride *= 2) {
      int probe = Math.min(low + stride, high) - 1;
      if (!precedes(head, probe, rival)) {
        high = probe;
        break;
      }
      low = probe + 1;
    }
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (precedes(head, middle, rival)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /// Merges rows until one input's batch runs out.
  @Override
  boolean step() {
    if (heads.isEmpty()) {
      output.endFile();
      return false;
    }
    Scratch scratch = workspace.scratch();
    scratch.reset();
    int most = 0;
    for (int i = 0; i < heads.size(); i++) {
      most += heads.get(i).rows.rowCount() - heads.get(i).next;
    }
    // For each run, its input and its length.
    Rows runs = scratch.rows(2 * most);
    int listed = 0;
    for (boolean more = true; more; ) {
      Head head = heads.getFirst();
      int end = endOfRun(head);
      runs.set(listed++, head.number);
      runs.set(listed++, end - head.next);
      head.next = end;
      more = end < head.rows.rowCount();
      if (more) {
        placeFirst();
      }
    }
    write(runs, listed);
    refillFirst();
    return true;
  }

  private void write(Rows runs, int listed) {
    int count = gather();
    Rows picks = workspace.scratch().rows(count);
    for (int run = 0, at = 0; run < listed; run += 2) {
      Head head = all.get(runs.get(run));
      int length = runs.get(run + 1);
      picks.setRange(at, head.gatheredAt, length);
      for (int i = 0; table.key != null && i < length; i++) {
        head.input.moved(head.rows.rowIndex(head.first + i), output.rowCount() + at + i);
      }
      head.gatheredAt += length;
      head.first += length;
      at += length;
    }
    for (int i = 0; i < gathered.length; i++) {
      merged.setColumn(i, Vectors.take(gathered[i].vector(), picks, workspace));
    }
    merged.setRows(count, 0, null);
    output.append(merged, files.getFirst().entry.partition());
  }

  /// Copies each input's merged rows, end to end, and returns their number.
  private int gather() {
    for (VectorBuilder column : gathered) {
      column.clear();
    }
    int count = 0;
    for (int i = 0; i < heads.size(); i++) {
      Head head = heads.get(i);
      head.gatheredAt = count;
      for (int column = 0; column < gathered.length && head.next > head.first; column++) {
        gathered[column].append(head.rows.column(column), head.first, head.next - head.first);
      }
      count += head.next - head.first;
    }
    return count;
  }

  @Override
  public void close() {
    for (VectorBuilder column : gathered) {
      column.release();
    }
    super.close();
  }
}
