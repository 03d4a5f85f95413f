package dev.eddy.encodings.decimal;

import dev.eddy.encodings.encode.Cascade;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Writes what [DecimalArray] reads.
public final class DecimalEncoder {
  private DecimalEncoder() {}

  /// At least one value, as compressed integers if all fit 64 bits. Nulls are left to the caller.
  public static Encoded compress(Vector decimals, Cascade cascade) {
    Span longs =
        decimals.type().width() == 8 ? decimals.data() : lowWords(decimals, cascade.scratch());
    if (longs == null) {
      return plain(decimals);
    }
    Numbers unscaled = Numbers.signed(longs, decimals.length());
    return new Encoded("vortex.decimal_byte_parts")
        .metadata(new ProtoBuilder().type(1, unscaled.type()))
        .child(cascade.compress(unscaled))
        .passingValidity();
  }

  /// Null if any value needs more than its low word.
  private static @Nullable Span lowWords(Vector decimals, Scratch scratch) {
    int width = decimals.type().width();
    Span longs = scratch.allocate(8L * decimals.length());
    for (int row = 0; row < decimals.length(); row++) {
      long low = decimals.data().getLong((long) row * width);
      for (int at = 8; at < width; at += 8) {
        if (decimals.data().getLong((long) row * width + at) != low >> 63) {
          return null;
        }
      }
      longs.setLong(8L * row, low);
    }
    return longs;
  }

  /// The unscaled values in the width of their type. Nulls are left to the caller.
  public static Encoded plain(Vector decimals) {
    int width = decimals.type().width();
    return new Encoded("vortex.decimal")
        .metadata(new ProtoBuilder().number(1, Integer.numberOfTrailingZeros(width)))
        .buffer(decimals.data(), (long) decimals.length() * width, Math.min(width, 16))
        .takingValidity();
  }
}
