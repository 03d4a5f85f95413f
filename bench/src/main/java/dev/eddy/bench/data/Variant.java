package dev.eddy.bench.data;

import dev.eddy.WriteOptions;
import java.util.Locale;

/// The ways that [Shipments] is stored. The reference writes those with zone maps. Its binding has
/// no options, so Eddy writes the others.
public enum Variant {
  ZONED(0),
  PLAIN(8192),
  PLAIN_2K(2048),
  PLAIN_256(256),
  ZONED_DISK(0),
  PLAIN_DISK(8192);

  /// 0 for the reference's own file.
  final int blockRows;

  Variant(int blockRows) {
    this.blockRows = blockRows;
  }

  public boolean isInMemory() {
    return this != ZONED_DISK && this != PLAIN_DISK;
  }

  WriteOptions shape(WriteOptions options) {
    options.zoneMaps(false).blockRows(blockRows);
    return blockRows < PLAIN.blockRows ? options.segmentBytes(0) : options;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
