package dev.eddy.io.write.file;

import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.List;

/// The segments of one column in row order, off-heap, and the layout that they make.
///
/// A run of chunks may hold codes, and is then followed by the segment of their dictionary.
final class ChunkList {
  private static final int ENTRY_BYTES = 12;
  private static final int VALUES = 0;
  private static final int CODES = 1;

  /// A dictionary's kind is this plus the width of its codes.
  private static final int DICTIONARY = 2;

  private final ByteOutput entries;

  /// The arrays of the last entries, which have no segment yet. They borrow scratch memory.
  private final List<Encoded> unwritten = new ArrayList<>(0);

  ChunkList(MemoryAccount memory) {
    entries = new ByteOutput(memory);
  }

  void addValues(Encoded array, int rows) {
    add(VALUES, array, rows);
  }

  void addCodes(Encoded array, int rows) {
    add(CODES, array, rows);
  }

  /// Ends a run of chunks of codes.
  void addDictionary(Encoded array, int size, Type codes) {
    add(DICTIONARY + codes.width(), array, size);
  }

  private void add(int kind, Encoded array, int rows) {
    entries.putInt(kind);
    entries.putInt(-1);
    entries.putInt(rows);
    unwritten.add(array);
  }

  /// Makes a segment of each array that has been added since the last call.
  void writeSegments(SegmentWriter segments) {
    long first = entries.length() - (long) ENTRY_BYTES * unwritten.size();
    for (int i = 0; i < unwritten.size(); i++) {
      entries.span().setInt(first + (long) ENTRY_BYTES * i + 4, segments.write(unwritten.get(i)));
    }
    unwritten.clear();
  }

  private int kind(int entry) {
    return entries.span().getInt((long) ENTRY_BYTES * entry);
  }

  private int rows(int entry) {
    return entries.span().getInt((long) ENTRY_BYTES * entry + 8);
  }

  private long flat(LayoutWriter layouts, int entry) {
    return layouts.flat(rows(entry), entries.span().getInt((long) ENTRY_BYTES * entry + 4));
  }

  long writeLayout(LayoutWriter layouts, long rows) {
    int count = (int) (entries.length() / ENTRY_BYTES);
    int parts = 0;
    for (int entry = 0; entry < count; entry = endOfPart(entry)) {
      parts++;
    }
    if (parts == 1) {
      return part(layouts, 0);
    }
    LayoutWriter.Parent chunked =
        layouts.parent("vortex.chunked", rows, LayoutWriter.NO_METADATA, parts);
    for (int entry = 0, index = 0; entry < count; entry = endOfPart(entry)) {
      layouts.setChild(chunked, index++, part(layouts, entry));
    }
    return chunked.table();
  }

  private int endOfPart(int first) {
    int last = first;
    while (kind(last) == CODES) {
      last++;
    }
    return last + 1;
  }

  private long part(LayoutWriter layouts, int first) {
    if (kind(first) == VALUES) {
      return flat(layouts, first);
    }
    int values = endOfPart(first) - 1;
    long rows = 0;
    for (int entry = first; entry < values; entry++) {
      rows += rows(entry);
    }
    ProtoBuilder metadata =
        new ProtoBuilder().type(1, Type.integer(kind(values) - DICTIONARY, false)).present(2, 0);
    LayoutWriter.Parent dictionary = layouts.parent("vortex.dict", rows, metadata.toArray(), 2);
    layouts.setChild(dictionary, 0, flat(layouts, values));
    layouts.setChild(
        dictionary,
        1,
        values - first == 1 ? flat(layouts, first) : codes(layouts, first, values, rows));
    return dictionary.table();
  }

  private long codes(LayoutWriter layouts, int first, int end, long rows) {
    LayoutWriter.Parent chunked =
        layouts.parent("vortex.chunked", rows, LayoutWriter.NO_METADATA, end - first);
    for (int entry = first; entry < end; entry++) {
      layouts.setChild(chunked, entry - first, flat(layouts, entry));
    }
    return chunked.table();
  }

  void release() {
    entries.release();
  }
}
