package dev.eddy.encodings.nested;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.Encoded;
import dev.eddy.encodings.compress.Compressor;
import dev.eddy.encodings.compress.Numbers;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Scratch;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/// Writes structs and lists, and starts a fresh cascade for each field and for the elements.
public final class NestedEncoder {
  private static final int UUID_BYTES = 16;

  private NestedEncoder() {}

  public static Encoded struct(Vector struct, @Nullable Encoded validity, Compressor compressor) {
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
  public static Encoded lists(Vector lists, Compressor compressor) {
    int count = lists.length();
    int total = lists.child(0).length();
    Span offsets = compressor.scratch().allocate(8 * (count + 1L));
    for (int row = 0; row < count; row++) {
      offsets.setLong(8L * row, lists.listOffset(row));
    }
    offsets.setLong(8L * count, total);
    Numbers starts = Numbers.unsigned(offsets, count + 1);
    return new Encoded("vortex.list")
        .metadata(new ProtoBuilder().number(1, total).type(2, starts.type()))
        .child(compressor.child(0).compress(lists.child(0)))
        .child(compressor.cascade().direct().compress(starts))
        .takingValidity();
  }

  public static Encoded fixedSizeLists(Vector lists, Compressor compressor) {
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
