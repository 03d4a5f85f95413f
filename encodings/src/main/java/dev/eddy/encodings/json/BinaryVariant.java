package dev.eddy.encodings.json;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Vector;
import java.util.concurrent.TimeUnit;

/// Turns values in Parquet's binary Variant encoding into JSON, checking every offset. One thread
/// at a time.
final class BinaryVariant {
  static final int MAX_DEPTH = 256;

  private static final int PRIMITIVE = 0;
  private static final int SHORT_STRING = 1;
  private static final int OBJECT = 2;

  /// The bytes that follow the header of each primitive; for binary and text, those of the length.
  private static final byte[] PAYLOAD_BYTES = {
    0, 0, 0, 1, 2, 4, 8, 8, 5, 9, 17, 4, 8, 8, 4, 4, 4, 8, 8, 8, 16
  };

  private final JsonScalars scalars;
  private final Span metadata = new Span();
  private final Span value = new Span();

  /// Members may share bytes, so without a limit a small value could expand to a huge text.
  private long bytesLeft;

  BinaryVariant(JsonScalars scalars) {
    this.scalars = scalars;
  }

  /// Borrows a row of `dictionaries`, which names the members of the values that follow.
  void useMetadata(Vector dictionaries, int row) {
    metadata.wrap(
        dictionaries.byteSpan(row), dictionaries.byteOffset(row), dictionaries.byteLength(row));
  }

  void write(Vector values, int row, JsonText out) {
    value.wrap(values.byteSpan(row), values.byteOffset(row), values.byteLength(row));
    bytesLeft = value.length();
    // Writers store an empty value under a null struct or list, and that parent's nulls are not
    // visible here.
    if (bytesLeft == 0) {
      out.put("null");
    } else {
      write(0, 0, out);
    }
  }

  /// Returns `at`, having checked that `count` bytes follow it.
  private static long within(Span bytes, long at, long count) {
    Corrupt.unless(count >= 0 && at + count <= bytes.length(), "a variant is cut short");
    return at;
  }

  private static long unsigned(Span bytes, long at, int width) {
    return bytes.getLongPadded(within(bytes, at, width)) & Mask.lowBits(8 * width);
  }

  private void spend(long bytes) {
    bytesLeft -= bytes;
    Corrupt.unless(bytesLeft >= 0, "the parts of a variant overlap");
  }

  private void write(long at, int depth, JsonText out) {
    if (depth > MAX_DEPTH) {
      throw new LimitReachedException("a variant nests more than " + MAX_DEPTH + " levels");
    }
    int header = (int) unsigned(value, at, 1);
    spend(1);
    switch (header & 3) {
      case PRIMITIVE -> primitive(header >>> 2, at + 1, out);
      case SHORT_STRING -> out.string(value, within(value, at + 1, header >>> 2), header >>> 2);
      default -> container((header & 3) == OBJECT, header >>> 2, at + 1, depth, out);
    }
  }

  private void container(boolean object, int details, long at, int depth, JsonText out) {
    int countWidth = (details & (object ? 16 : 4)) == 0 ? 1 : 4;
    int idWidth = object ? ((details >>> 2) & 3) + 1 : 0;
    int offsetWidth = (details & 3) + 1;
    long count = unsigned(value, at, countWidth);
    long ids = at + countWidth;
    long offsets = ids + count * idWidth;
    long members = within(value, offsets + (count + 1) * offsetWidth, 0);
    out.put(object ? '{' : '[');
    for (long i = 0; i < count; i++) {
      out.separate();
      if (object) {
        key(unsigned(value, ids + i * idWidth, idWidth), out);
      }
      write(members + unsigned(value, offsets + i * offsetWidth, offsetWidth), depth + 1, out);
    }
    out.put(object ? '}' : ']');
  }

  private void key(long id, JsonText out) {
    int header = (int) unsigned(metadata, 0, 1);
    if ((header & 15) != 1) {
      throw new UnsupportedException(
          "this release of Eddy reads version 1 of variants, not version " + (header & 15));
    }
    int width = (header >>> 6) + 1;
    long count = unsigned(metadata, 1, width);
    Corrupt.unless(id < count, "a variant names a key that its dictionary lacks");
    long start = unsigned(metadata, 1 + (id + 1) * width, width);
    long length = unsigned(metadata, 1 + (id + 2) * width, width) - start;
    out.string(metadata, within(metadata, 1 + (count + 2) * width + start, length), length);
    out.put(':');
  }

  private void primitive(int kind, long at, JsonText out) {
    if (kind >= PAYLOAD_BYTES.length) {
      throw new UnsupportedException(
          "this release of Eddy cannot read a variant's primitive type " + kind);
    }
    int width = PAYLOAD_BYTES[kind];
    int unused = 64 - 8 * Math.clamp(width, 1, 8);
    long bits = value.getLongPadded(within(value, at, width)) << unused >> unused;
    switch (kind) {
      case 0 -> out.put("null");
      case 1, 2 -> out.put(kind == 1 ? "true" : "false");
      case 3, 4, 5, 6 -> out.put(scalars.integer(bits, false));
      case 7 -> out.put(scalars.floating(Double.longBitsToDouble(bits), false));
      case 8, 9, 10 -> out.put(scalars.decimal(value, at + 1, width - 1, (int) bits & 0xFF));
      case 11 -> out.put(scalars.date(bits));
      case 12, 13 -> out.put(scalars.timestamp(bits, TimeUnit.MICROSECONDS, kind == 12));
      case 14 -> out.put(scalars.floating(Float.intBitsToFloat((int) bits), true));
      case 15, 16 -> {
        long start = within(value, at + width, bits);
        spend(bits);
        if (kind == 15) {
          out.base64(value, start, bits);
        } else {
          out.string(value, start, bits);
        }
      }
      case 17 -> out.put(scalars.time(bits, TimeUnit.MICROSECONDS));
      case 18, 19 -> out.put(scalars.timestamp(bits, TimeUnit.NANOSECONDS, kind == 18));
      default -> out.put(scalars.uuid(value, at));
    }
  }
}
