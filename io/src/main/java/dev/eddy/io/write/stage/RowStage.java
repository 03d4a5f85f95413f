package dev.eddy.io.write.stage;

import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/// Assembles rows from single values, and holds a few until they are worth passing on as columns.
final class RowStage {
  private static final int MAX_ROWS = 1024;
  private static final int HEAP_VALUES = 2048;

  /// The sink is asked for its step size again as the rows grow, but not for fewer bytes than this.
  private static final long RECHECK_BYTES = 1024;

  private final StagedColumn[] columns;
  private final RowSink sink;

  /// The structs and lists that are begun and not ended, and where each starts among its children.
  private final List<StagedColumn> open = new ArrayList<>();

  private int[] starts = new int[4];
  private int rows;
  private long nextCheckBytes;

  RowStage(Field[] fields, MemoryAccount memory, RowSink sink) {
    columns = StagedColumn.of(fields, HEAP_VALUES, memory);
    this.sink = sink;
  }

  /// The column that takes the value at `index` of the row, or of the innermost open struct or
  /// list.
  StagedColumn slot(int index) {
    if (open.isEmpty()) {
      return unset(columns, index, rows);
    }
    StagedColumn parent = open.getLast();
    Type type = parent.field.type;
    if (type.shape() == Shape.STRUCT) {
      return unset(parent.children, index, parent.length());
    }
    int next = elementCount(parent);
    if (index != next) {
      throw parent.field.refusal("element " + next + " comes next, not element " + index);
    }
    if (type.shape() == Shape.FIXED_LIST && next == type.listSize()) {
      throw parent.field.refusal("the list is full");
    }
    return parent.children[0];
  }

  private int elementCount(StagedColumn list) {
    return list.children[0].length() - starts[open.size() - 1];
  }

  private static StagedColumn unset(StagedColumn[] fields, int index, int row) {
    StagedColumn column = fields[Objects.checkIndex(index, fields.length)];
    if (column.length() != row) {
      throw new IllegalStateException(
          "column \"" + column.field.path + "\" already has a value in this row");
    }
    return column;
  }

  void begin(int index, boolean struct) {
    StagedColumn column = slot(index);
    Shape shape = column.field.type.shape();
    column.field.require(
        struct ? shape == Shape.STRUCT : shape == Shape.LIST || shape == Shape.FIXED_LIST,
        struct ? "beginStruct" : "beginList");
    if (open.size() == starts.length) {
      starts = Arrays.copyOf(starts, 2 * starts.length);
    }
    starts[open.size()] = struct ? column.length() : column.children[0].length();
    open.add(column);
  }

  void end(boolean struct) {
    if (open.isEmpty() || struct != (open.getLast().field.type.shape() == Shape.STRUCT)) {
      throw new IllegalStateException(
          "there is no " + (struct ? "struct" : "list") + " to end here");
    }
    StagedColumn column = open.getLast();
    Type type = column.field.type;
    if (struct) {
      checkAllSet(column.children, column.length());
    } else if (type.shape() == Shape.FIXED_LIST && elementCount(column) != type.listSize()) {
      throw new IllegalStateException(
          "column \""
              + column.field.path
              + "\" needs "
              + type.listSize()
              + " elements, and has "
              + elementCount(column));
    }
    column.addNested(starts[open.size() - 1]);
    open.removeLast();
  }

  private static void checkAllSet(StagedColumn[] fields, int row) {
    for (StagedColumn column : fields) {
      if (column.length() == row) {
        throw new IllegalStateException(
            "column \""
                + column.field.path
                + "\" has no value in this row; set one, or call setNull");
      }
    }
  }

  /// Gives each column that has no value in this row a blank one, and tells the sink of a delete.
  ///
  /// @param needed the columns that must have been set
  void markDelete(int[] needed) {
    checkNoneOpen();
    for (int column : needed) {
      if (columns[column].length() == rows) {
        throw new IllegalStateException(
            "a delete needs a value for column \"" + columns[column].field.path + "\"");
      }
    }
    for (StagedColumn column : columns) {

      if (column.length() == rows) {
        column.addBlank();
      }
    }
    sink.markDelete(rows);
  }

  private void checkNoneOpen() {
    if (!open.isEmpty()) {
      throw new IllegalStateException(
          "column \"" + open.getLast().field.path + "\" was begun and not ended");
    }
  }

  /// Forgets every staged value.
  void clear() {
    rows = 0;
    nextCheckBytes = 0;
    discardRow();
  }

  /// Returns whether it is time to ask [#isFull]. It needs no lock.
  boolean endRow() {
    checkNoneOpen();
    checkAllSet(columns, rows);
    return ++rows == MAX_ROWS || usedBytes() >= nextCheckBytes;
  }

  private long usedBytes() {
    long bytes = 0;
    for (StagedColumn column : columns) {
      bytes += column.usedBytes();
    }
    return bytes;
  }

  /// Whether the staged rows should now be passed on.
  boolean isFull() {
    long bytes = usedBytes();
    long limit = sink.stepBytes();
    nextCheckBytes = Math.min(limit, bytes + Math.max(RECHECK_BYTES, bytes / 2));
    return rows == MAX_ROWS || bytes >= limit;
  }

  void checkBetweenRows() {
    boolean started = !open.isEmpty();
    for (StagedColumn column : columns) {
      started |= column.length() != rows;
    }
    if (started) {
      throw new IllegalStateException("a row is unfinished: call endRow or discardRow first");
    }
  }

  void discardRow() {
    open.clear();
    for (StagedColumn column : columns) {
      column.truncate(rows);
    }
  }

  /// Moves the staged rows to the sink, by way of `struct`, an empty flyweight.
  void drainTo(Vector struct) {
    if (rows > 0) {
      for (StagedColumn column : columns) {
        struct.addChild(column.vector());
      }
      sink.append(struct, rows);
      clear();
    }
  }

  /// Frees the buffers if they are far larger than a step needs. No value may be staged.
  void trim() {
    long bytes = 0;
    for (StagedColumn column : columns) {
      bytes += column.byteSize();
    }
    if (bytes > 3 * sink.stepBytes()) {
      release();
    }
  }

  void release() {
    for (StagedColumn column : columns) {
      column.release();
    }
  }
}
