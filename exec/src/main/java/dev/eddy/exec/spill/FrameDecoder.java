package dev.eddy.exec.spill;

import static dev.eddy.exec.spill.FrameFormat.padded;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;

/// Shows a frame as a chunk, which borrows its bytes. See [FrameFormat]. One thread at a time.
final class FrameDecoder {
  private Span page = new Span();
  private long at;

  void decode(Span page, long start, FrameFormat format, Chunk into, Scratch scratch) {
    this.page = page;
    at = start + FrameFormat.HEADER_BYTES;
    int count = page.getInt(start + FrameFormat.ROWS_AT);
    for (int i = 0; i < format.types().size(); i++) {
      into.setColumn(i, column(format.types().get(i), count, scratch));
    }
    if (format.numbered()) {
      into.setRows(count, column(Type.I64, count, scratch).data());
    } else {
      into.setRows(count, 0, null);
    }
  }

  private Vector column(Type type, int count, Scratch scratch) {
    boolean hasNulls = page.getInt(at) != 0;
    int extent = page.getInt(at + 4);
    at += 8;
    Vector column = scratch.vector(type, count).setValidity(hasNulls ? bits(count, scratch) : null);
    switch (type.shape()) {
      case NULLS -> {}
      case BITS -> column.setBits(bits(count, scratch));
      case FIXED -> column.setData(bytes((long) count * type.width(), scratch));
      case VIEWS -> column.setData(bytes(16L * count, scratch)).addBuffer(bytes(extent, scratch));
      case STRUCT -> {
        for (int i = 0; i < type.fields().size(); i++) {
          column.addChild(column(type.fields().type(i), count, scratch));
        }
      }
      case LIST ->
          column
              .setData(bytes(4L * count, scratch))
              .setSizes(bytes(4L * count, scratch))
              .addChild(column(type.element(), extent, scratch));
      case FIXED_LIST -> column.addChild(column(type.element(), count * type.listSize(), scratch));
    }
    return column;
  }

  private Span bytes(long length, Scratch scratch) {
    Span bytes = scratch.slice(page, at, length);
    at += padded(length);
    return bytes;
  }

  private Mask bits(int count, Scratch scratch) {
    Mask bits = scratch.mask(count);
    bits.words().copyFrom(0, page, at, Mask.byteSize(count));
    at += Mask.byteSize(count);
    return bits;
  }
}
