package dev.eddy.table.live;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/// Shows the bytes of a [CommitRecord] as vectors, which borrow those bytes and scratch memory. One
/// thread at a time.
public final class CommitRows {
  private final boolean keyed;
  private final Fields columns;
  private final Type rowType;
  private final Scratch scratch;
  private final Frames.Reader reader;
  private final List<Vector> frames = new ArrayList<>();
  private Span kinds = new Span();
  private int rowCount;

  public CommitRows(LiveSchema schema, Scratch scratch) {
    this.scratch = scratch;
    keyed = schema.isKeyed();
    columns = schema.columns();
    rowType = schema.tailFormat().rowType();
    reader = new Frames.Reader(scratch);
  }

  /// @param written the columns that the record was written with, which may be fewer
  public void read(Span record, Fields written) {
    frames.clear();
    rowCount = record.getInt(CommitRecord.ROWS_AT);
    reader.start(record, CommitRecord.HEADER_BYTES);
    for (int done = 0; done < rowCount; done += frames.getLast().length()) {
      Vector frame = scratch.vector(rowType, reader.rowCount());
      Corrupt.unless(
          frame.length() > 0 && frame.length() <= rowCount - done,
          "a commit has the wrong number of rows");
      for (int i = 0; i < written.size(); i++) {
        frame.addChild(reader.column(written.type(i), frame.length()));
      }
      frames.add(written == columns ? frame : widen(frame, written));
    }
    kinds = reader.take(keyed ? rowCount : 0);
  }

  private Vector widen(Vector frame, Fields written) {
    Vector wider = scratch.vector(rowType, frame.length());
    for (int i = 0; i < columns.size(); i++) {
      int stored = written.indexOf(columns.name(i));
      wider.addChild(
          stored >= 0
              ? frame.child(stored)
              : Vectors.nulls(columns.type(i), frame.length(), scratch));
    }
    return wider;
  }

  public int rowCount() {
    return rowCount;
  }

  /// Packed structs of the table's columns. The caller adds the rest of a tail's row type.
  public List<Vector> frames() {
    return frames;
  }

  /// A byte for each row, in the record itself, if the table has a key.
  public Span kinds() {
    return kinds;
  }

  public static long positionOf(Span record) {
    return record.getLong(CommitRecord.POSITION_AT);
  }
}
