package dev.eddy.io.write.file;

import dev.eddy.encodings.wire.FlatBuilder;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/// Writes a struct as a column for each field, and one for its own nulls.
final class StructWriter implements ColumnWriter {
  private final List<ColumnWriter> children = new ArrayList<>();
  private final int firstField;

  // The struct's validity as a column of bools. It is not in scratch memory, which each compression
  // takes back.
  private final GrowableBuffer presentWords;
  private final Mask present = new Mask();
  private final Vector presence = new Vector();

  private long rows;
  private long nulls;

  StructWriter(Type type, WriteContext context) {
    presentWords = new GrowableBuffer(context.memory());
    if (type.isNullable()) {
      children.add(new LeafWriter(Type.BOOL, context, false));
    }
    firstField = children.size();
    for (Type field : type.fields().types()) {
      children.add(ColumnWriter.of(field, context));
    }
  }

  List<ColumnWriter> fields() {
    return children.subList(firstField, children.size());
  }

  @Override
  public void append(Vector struct, int from, int count) {
    if (firstField > 0) {
      present.wrap(presentWords.reserve(Mask.byteSize(count)), count).clearPadding();
      Mask valid = struct.validity();
      if (valid == null) {
        present.fill(true);
      } else {
        present.copy(0, valid.words(), from, count);
      }
      nulls += count - present.count();
      children.getFirst().append(presence.reset(Type.BOOL, count).setBits(present), 0, count);
    }
    for (int i = firstField; i < children.size(); i++) {
      children.get(i).append(struct.child(i - firstField), from, count);
    }
    rows += count;
  }

  @Override
  public void flush() {
    children.forEach(ColumnWriter::flush);
  }

  @Override
  public void finishZones() {
    children.forEach(ColumnWriter::finishZones);
  }

  @Override
  public long writeLayout(LayoutWriter layouts) {
    LayoutWriter.Parent struct =
        layouts.parent("vortex.struct", rows, LayoutWriter.NO_METADATA, children.size());
    for (int i = 0; i < children.size(); i++) {
      layouts.setChild(struct, i, children.get(i).writeLayout(layouts));
    }
    return struct.table();
  }

  @Override
  public long writeStatistics(FlatBuilder flat) {
    return new FileStatistics(null, false, null, false, nulls, FileStatistics.UNKNOWN).write(flat);
  }

  @Override
  public void release() {
    children.forEach(ColumnWriter::release);
    presentWords.release();
  }
}
