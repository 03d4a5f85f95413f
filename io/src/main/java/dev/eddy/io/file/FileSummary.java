package dev.eddy.io.file;

import dev.eddy.io.cache.Crc;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.cache.SegmentStore;
import dev.eddy.io.index.FileKeys;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;

/// What is remembered of a file that is not open: enough to plan for it, and to open it again with
/// one read of just its metadata.
///
/// @param storedType the type of the root, which need not be a struct
/// @param columns as [VortexFile#columns] gives them
public record FileSummary(
    Type storedType,
    Fields columns,
    long rowCount,
    FileKeys keys,
    long metadataStart,
    int metadataCrc) {
  /// This summary, sharing the type objects of `other` if they are equal, so that only one copy
  /// stays on the heap.
  public FileSummary sharingTypes(FileSummary other) {
    return storedType.equals(other.storedType) && columns.equals(other.columns)
        ? new FileSummary(
            other.storedType, other.columns, rowCount, keys, metadataStart, metadataCrc)
        : this;
  }

  /// The metadata, not yet read.
  public Segment metadata(SegmentStore store) {
    return store.segment(metadataStart, (int) (store.size() - metadataStart));
  }

  /// Whether `metadata`, now read, is what this was made from.
  public boolean describes(Segment metadata) {
    return Crc.of(metadata.bytes(), 0, metadata.length()) == metadataCrc;
  }
}
