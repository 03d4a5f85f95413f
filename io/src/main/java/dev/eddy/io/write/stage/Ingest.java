package dev.eddy.io.write.stage;

import dev.eddy.io.write.file.FileWriter;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Checks what a caller hands to a writer, and feeds it to the file. One thread at a time.
///
/// A wrong value is refused before anything changes. Once rows are on their way to the file,
/// though, a failure closes it, since its columns would no longer line up.
public final class Ingest {
  private final Type type;
  private final Field[] fields;
  private final FileWriter file;
  private final RowStage stage;
  private final Scratch scratch;
  private final ArrowImport arrow;
  private final Vector struct = new Vector();
  private long rowCount;

  /// Why no call is allowed; null while the writer is open and idle.
  private @Nullable String obstacle;

  private boolean writing;
  private boolean closed;

  /// Takes ownership of `file`.
  public Ingest(Fields columns, FileWriter file, MemoryAccount memory) {
    this.file = file;
    type = Type.struct(columns);
    fields = Field.of(columns);
    stage = new RowStage(fields, memory);
    scratch = new Scratch(memory);
    arrow = new ArrowImport(scratch);
  }

  private RowStage stage() {
    if (obstacle != null) {
      throw new IllegalStateException(obstacle);
    }
    return stage;
  }

  public long rowCount() {
    return rowCount;
  }

  public StagedColumn slot(int index) {
    return stage().slot(index);
  }

  public void begin(int index, boolean isStruct) {
    stage().begin(index, isStruct);
  }

  public void end(boolean isStruct) {
    stage().end(isStruct);
  }

  public void discardRow() {
    stage().discardRow();
  }

  public void endRow() {
    if (stage().endRow()) {
      write(() -> {});
    }
    rowCount++;
  }

  public void append(Fields schema, Chunk chunk) {
    stage().checkBetweenRows();
    checkColumnCount(schema.size());
    for (int i = 0; i < fields.length; i++) {
      fields[i].checkType(schema.type(i));
      fields[i].checkValues(chunk.column(i), 0, chunk.rowCount());
    }
    write(() -> {
      struct.reset(type, chunk.rowCount());
      for (int i = 0; i < fields.length; i++) {
        struct.addChild(chunk.column(i));
      }
      file.append(struct, chunk.rowCount());
    });
    rowCount += chunk.rowCount();
  }

  public void append(int rows, List<ArrowColumn> columns) {
    stage().checkBetweenRows();
    checkColumnCount(columns.size());
    for (int i = 0; i < fields.length; i++) {
      ArrowImport.checkLayout(fields[i], columns.get(i), rows);
    }
    for (int from = 0, count; from < rows; from += count) {
      count = arrow.stepRows(fields, columns, from, rows - from);
      for (int i = 0; i < fields.length; i++) {
        arrow.checkValues(fields[i], columns.get(i), from, count);
      }
    }
    write(() -> copy(rows, columns));
    rowCount += rows;
  }

  private void copy(int rows, List<ArrowColumn> columns) {
    for (int from = 0, count; from < rows; from += count) {
      count = arrow.stepRows(fields, columns, from, rows - from);
      scratch.reset();
      struct.reset(type, count);
      for (int i = 0; i < fields.length; i++) {
        struct.addChild(arrow.read(fields[i], columns.get(i), from, count));
      }
      file.append(struct, count);
    }
  }

  private void checkColumnCount(int count) {
    if (count != fields.length) {
      throw new IllegalArgumentException(
          "the writer has " + fields.length + " columns, but was given " + count);
    }
  }

  public void commit() {
    stage().checkBetweenRows();
    write(file::commit);
    close("the writer has been committed");
  }

  /// Passes on the staged rows, and then runs `step`.
  private void write(Runnable step) {
    obstacle = "a writer cannot be used from its own sink";
    writing = true;
    try {
      stage.drainTo(file, struct.reset(type, 0));
      step.run();
      writing = false;
      obstacle = null;
    } catch (RuntimeException | Error e) {
      writing = false;
      try {
        close("the writer has failed: " + e.getMessage());
      } catch (RuntimeException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw e;
    }
  }

  /// Frees all memory, and discards the file unless it was committed. Later calls fail for
  /// `reason`.
  public void close(String reason) {
    if (writing) {
      throw new IllegalStateException(obstacle);
    }
    if (!closed) {
      closed = true;
      obstacle = reason;
      stage.release();
      scratch.release();
      file.close();
    }
  }
}
