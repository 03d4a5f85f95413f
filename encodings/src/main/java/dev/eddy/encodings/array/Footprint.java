package dev.eddy.encodings.array;

/// Collects the byte ranges of a segment that some rows need, when only part of the segment has
/// been read.
public interface Footprint {
  /// Asks for some bytes, or those of them that lie within the segment. Returns whether they are
  /// there already.
  boolean need(long at, long length);
}
