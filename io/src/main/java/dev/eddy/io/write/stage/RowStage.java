package dev.eddy.io.write.stage;

import dev.eddy.io.write.file.FileWriter;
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
  private static final long MAX_BYTES = 1 << 20;

  /// Staged rows may fill this fraction of the memory limit.
  private static final int MEMORY_SHARE = 64;

  private final StagedColumn[] columns;
  private final long byteLimit;

  /// The structs and lists that are begun and not ended, and where each starts among its children.
  private final List<StagedColumn> open = new ArrayList<>();

  private int[] starts = new int[4];
  private int rows;

  RowStage(Field[] fields, MemoryAccount memory) {
    columns = StagedColumn.of(fields, memory);
    byteLimit = Math.min(MAX_BYTES, memory.pool().limit() / MEMORY_SHARE);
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
    column.require(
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

  /// Returns whether the staged rows should now be passed on.
  boolean endRow() {
    if (!open.isEmpty()) {
      throw new IllegalStateException(
          "column \"" + open.getLast().field.path + "\" was begun and not ended");
    }
    checkAllSet(columns, rows);
    long bytes = 0;
    for (StagedColumn column : columns) {
      bytes += column.usedBytes();
    }
    return ++rows == MAX_ROWS || bytes >= byteLimit;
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

  /// Moves the staged rows to `file`, by way of `struct`, an empty flyweight.
  void drainTo(FileWriter file, Vector struct) {
    if (rows > 0) {
      for (StagedColumn column : columns) {
        struct.addChild(column.vector());
      }
      file.append(struct, rows);
      rows = 0;
      discardRow();
    }
  }

  void release() {
    for (StagedColumn column : columns) {
      column.release();
    }
  }
}
