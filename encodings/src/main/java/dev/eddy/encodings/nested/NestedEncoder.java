package dev.eddy.encodings.nested;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.VectorCompressor;
import dev.eddy.encodings.plain.PlainEncoder;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/// Writes structs, lists and maps, and starts a fresh cascade for each field and for the elements.
public final class NestedEncoder {
  private static final int UUID_BYTES = 16;

  private NestedEncoder() {}

  public static Encoded struct(
      Vector struct, @Nullable Encoded validity, VectorCompressor compressor) {
    Encoded array = new Encoded("vortex.struct");
    if (validity != null) {
      array.child(validity);
    }
    for (int i = 0; i < struct.type().fields().size(); i++) {
      array.child(compressor.child(i).compress(struct.child(i)));
    }
    return array;
  }

  /// The lists lie end to end among their elements, from the first to the last.
  public static Encoded lists(Vector lists, VectorCompressor compressor) {
    int total = lists.child(0).length();
    Numbers starts = offsets(lists, compressor.scratch());
    return new Encoded("vortex.list")
        .metadata(new ProtoBuilder().number(1, total).type(2, starts.type()))
        .child(compressor.child(0).compress(lists.child(0)))
        .child(compressor.cascade().direct().compress(starts))
        .takingValidity();
  }

  /// The reference takes a map's entries only as a list view, which also holds the map's nulls.
  public static Encoded maps(Vector maps, VectorCompressor compressor) {
    int count = maps.length();
    Numbers offsets = offsets(maps, compressor.scratch());
    Span sizes = compressor.scratch().allocate(8L * count);
    for (int row = 0; row < count; row++) {
      sizes.setLong(8L * row, maps.listSize(row));
    }
    // This type holds the end of the last map, so no offset plus its size overflows in a reader.
    Type type = offsets.type();
    Encoded entries =
        new Encoded("vortex.listview")
            .metadata(new ProtoBuilder().number(1, offsets.max()).type(2, type).type(3, type))
            .child(compressor.child(0).compress(maps.child(0)))
            .child(positions(type, offsets.values(), count, compressor))
            .child(positions(type, sizes, count, compressor))
            .takingValidity();
    return new Encoded("vortex.map").child(entries).passingValidity();
  }

  /// Where each list starts, and then where the last one ends.
  private static Numbers offsets(Vector lists, Scratch scratch) {
    int count = lists.length();
    Span offsets = scratch.allocate(8 * (count + 1L));
    for (int row = 0; row < count; row++) {
      offsets.setLong(8L * row, lists.listOffset(row));
    }
    offsets.setLong(8L * count, lists.child(0).length());
    return Numbers.unsigned(offsets, count + 1);
  }

  private static Encoded positions(Type type, Span values, int count, VectorCompressor compressor) {
    return count == 0
        ? PlainEncoder.primitives(values, 0, type.width())
        : compressor.cascade().direct().compress(Numbers.of(type, values, count));
  }

  public static Encoded fixedSizeLists(Vector lists, VectorCompressor compressor) {
    return new Encoded("vortex.fixed_size_list")
        .child(compressor.child(0).compress(lists.child(0)))
        .takingValidity();
  }

  /// UUIDs as the lists of 16 bytes that a file holds them in. An empty view gives zeros.
  public static Vector uuidStorage(Vector uuids, Scratch scratch) {
    int count = uuids.length();
    Vector bytes = scratch.fixed(Type.U8, VectorBuilder.checkLength((long) UUID_BYTES * count));
    for (int row = 0; row < count; row++) {
      boolean present = uuids.byteLength(row) == UUID_BYTES;
      for (int half = 0; half < UUID_BYTES; half += 8) {
        bytes
            .data()
            .setLong(
                (long) UUID_BYTES * row + half,
                present ? uuids.byteSpan(row).getLong(uuids.byteOffset(row) + half) : 0);
      }
    }
    return scratch
        .vector(requireNonNull(uuids.type().storage()), count)
        .setValidity(uuids.validity())
        .addChild(bytes);
  }
}
