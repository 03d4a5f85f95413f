package dev.eddy.exec.live;

import dev.eddy.io.write.stage.RowInput;
import dev.eddy.io.write.stage.RowSink;
import dev.eddy.memory.compute.VectorContext;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.live.CommitRecord;

/// Gathers one appender's rows into a record until they are committed. Its input's lock guards it.
public final class OpenAppender {
  private static final long STEP_BYTES = 256 * 1024;

  private final OpenLiveTable table;
  private final RowInput input;
  private final CommitRecord record;
  private final VectorContext workspace;
  private final int[] deleteColumns;
  private final Runnable commit = this::commitRecord;
  private final Runnable clear;
  private long position;

  OpenAppender(OpenLiveTable table, LiveContext context) {
    this.table = table;
    record = new CommitRecord(context.key != null, context.memory);
    clear = record::clear;
    workspace = context.newWorkspace();
    deleteColumns = context.schema.deleteColumns().stream().mapToInt(Integer::intValue).toArray();
    input = new RowInput(context.schema.inputColumns(), new Sink(), context.memory);
  }

  public RowInput input() {
    return input;
  }

  public void deleteRow() {
    if (deleteColumns.length == 0) {
      throw new IllegalStateException("only a table with a key takes deletes");
    }
    input.deleteRow(deleteColumns);
  }

  /// @param callersPosition [OpenLiveTable#NO_POSITION] to leave that as it is
  public void commit(long callersPosition) {
    position = callersPosition;
    input.drain(commit);
  }

  private void commitRecord() {
    try {
      if (record.rowCount() > 0 || position != OpenLiveTable.NO_POSITION) {
        table.commit(record.finish(), position);
      }
    } finally {
      record.clear();
    }
  }

  public void rollback() {
    input.discardAll(clear);
  }

  public boolean wouldBlock() {
    return table.wouldBlock();
  }

  private final class Sink implements RowSink {
    @Override
    public long stepBytes() {
      return STEP_BYTES;
    }

    @Override
    public boolean isShortOfMemory() {
      return false;
    }

    @Override
    public void append(Vector columns, int count) {
      workspace.scratch().reset();
      record.add(columns, count, workspace);
    }

    @Override
    public void markDelete(int staged) {
      record.setKind(record.rowCount() + staged, CommitRecord.DELETE);
    }

    @Override
    public void endCall() {}

    @Override
    public void close() {
      record.release();
      workspace.scratch().release();
      table.forget(OpenAppender.this);
    }
  }
}
