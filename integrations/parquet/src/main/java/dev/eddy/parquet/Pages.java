package dev.eddy.parquet;

import dev.hardwood.internal.metadata.DataPageHeaderV2;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;

/// Checks the sizes in the headers of pages, which Hardwood trusts.
///
/// It reads for ever at a page that overruns its column. And it sizes a native buffer by the
/// header, which snappy-java fills by the length in the data: were they to differ, one damaged byte
/// would take the JVM down.
final class Pages {
  private static final int USUAL_HEADER_BYTES = 256;
  private static final int LENGTH_BYTES = 5;

  private Pages() {}

  static void check(ChannelFile file, FileMetaData metadata) throws IOException {
    for (RowGroup group : metadata.rowGroups()) {
      for (ColumnChunk chunk : group.columns()) {
        long end = chunk.chunkStartOffset() + chunk.metaData().totalCompressedSize();
        boolean snappy = chunk.metaData().codec() == CompressionCodec.SNAPPY;
        for (long page = chunk.chunkStartOffset(); page < end && group.numRows() > 0; ) {
          page = checkPage(file, page, end, snappy);
        }
      }
    }
  }

  /// Returns where the page ends.
  private static long checkPage(ChannelFile file, long start, long end, boolean snappy)
      throws IOException {
    // A header is as long as the statistics in it.
    for (int size = USUAL_HEADER_BYTES; ; size = Math.multiplyExact(size, 8)) {
      ByteBuffer bytes = file.peek(start, size);
      ThriftCompactReader reader = new ThriftCompactReader(bytes);
      PageHeader header;
      try {
        header = PageHeaderReader.read(reader);
      } catch (EOFException e) {
        if (bytes.capacity() < size) {
          throw e;
        }
        continue;
      }
      long data = start + reader.getBytesRead();
      if (header.compressedPageSize() < 0
          || header.compressedPageSize() > end - data
          || (snappy && !expandsToItsSize(file, header, data))) {
        throw new IOException("the page at byte " + start + " is not of the size that it gives");
      }
      return data + header.compressedPageSize();
    }
  }

  private static boolean expandsToItsSize(ChannelFile file, PageHeader header, long data)
      throws IOException {
    DataPageHeaderV2 v2 = header.dataPageHeaderV2();
    long levels =
        v2 == null ? 0 : (long) v2.repetitionLevelsByteLength() + v2.definitionLevelsByteLength();
    if ((v2 != null && !v2.isCompressed()) || header.compressedPageSize() == levels) {
      return true;
    }
    long length = new ThriftCompactReader(file.peek(data + levels, LENGTH_BYTES)).readVarint();
    return length == header.uncompressedPageSize() - levels;
  }
}
