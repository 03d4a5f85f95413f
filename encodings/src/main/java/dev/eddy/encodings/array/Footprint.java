package dev.eddy.encodings.array;

/// Learns which bytes of a segment some rows need, when only part of it has been read.
public interface Footprint {
  /// Asks for some bytes, or those of them that lie within the segment. Returns whether they are
  /// there already.
  boolean need(long at, long length);
}
