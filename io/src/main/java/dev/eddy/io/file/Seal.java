package dev.eddy.io.file;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.io.cache.Crc;
import dev.eddy.memory.Span;
import org.jspecify.annotations.Nullable;

/// The 32 bytes that end the postscript of a file with checksums, where other readers never look.
///
/// Its place is fixed, so it is found and checked before any other byte is believed. The checksums
/// of the segments open the metadata, which runs from `metadataStart` up to the seal.
///
/// @param blockShift the base-two logarithm of the bytes that one checksum covers
public record Seal(
    long metadataStart, int metadataCrc, int segmentCount, int version, int blockShift) {
  public static final int VERSION = 1;

  /// The seal, and the eight bytes that end every Vortex file.
  public static final int TAIL_BYTES = 40;

  private static final int OWN_CRC = 0;
  private static final int METADATA_CRC = 4;
  private static final int METADATA_START = 8;
  private static final int SEGMENT_COUNT = 16;
  private static final int VERSION_AT = 20;
  private static final int BLOCK_SHIFT = 22;
  private static final int MARK_AT = 24;
  private static final long MARK = 0x534D555359444445L; // "EDDYSUMS"

  /// A mark with up to this many wrong bits is a damaged seal, and not the absence of one.
  private static final int MARK_TOLERANCE = 4;

  /// Fills the seal in, at `at`. The file's last eight bytes already follow it.
  public void write(Span bytes, long at) {
    bytes.setInt(at + METADATA_CRC, metadataCrc);
    bytes.setLong(at + METADATA_START, metadataStart);
    bytes.setInt(at + SEGMENT_COUNT, segmentCount);
    bytes.setShort(at + VERSION_AT, (short) version);
    bytes.setShort(at + BLOCK_SHIFT, (short) blockShift);
    bytes.setLong(at + MARK_AT, MARK);
    bytes.setInt(at + OWN_CRC, ownCrc(bytes, at));
  }

  private static int ownCrc(Span bytes, long at) {
    return Crc.of(bytes, at + 4, TAIL_BYTES - 4);
  }

  /// The seal of the file that `tail` ends; null if it has none, or one of a later version.
  static @Nullable Seal find(Span tail) {
    long at = tail.length() - TAIL_BYTES;
    if (at < 0 || Long.bitCount(tail.getLong(at + MARK_AT) ^ MARK) > MARK_TOLERANCE) {
      return null;
    }
    Corrupt.unless(
        tail.getInt(at + OWN_CRC) == ownCrc(tail, at), "the last 40 bytes fail their checksum");
    Seal seal =
        new Seal(
            tail.getLong(at + METADATA_START),
            tail.getInt(at + METADATA_CRC),
            tail.getInt(at + SEGMENT_COUNT),
            tail.getShort(at + VERSION_AT),
            tail.getShort(at + BLOCK_SHIFT));
    return seal.version == VERSION ? seal : null;
  }
}
