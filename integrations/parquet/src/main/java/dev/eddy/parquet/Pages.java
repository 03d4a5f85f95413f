package dev.eddy.parquet;

import dev.eddy.error.UnsupportedException;
import dev.hardwood.internal.metadata.DataPageHeaderV2;
import dev.hardwood.internal.metadata.PageHeader;
import dev.hardwood.internal.thrift.PageHeaderReader;
import dev.hardwood.internal.thrift.ThriftCompactReader;
import dev.hardwood.internal.thrift.ThriftTruncatedException;
import dev.hardwood.metadata.ColumnChunk;
import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.RowGroup;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;

/// Checks the sizes in the headers of pages, which Hardwood trusts.
///
/// It sizes a native buffer by the header, which snappy-java fills by the length in the data: were
/// they to differ, one damaged byte would take the JVM down.
final class Pages {
  private static final int USUAL_HEADER_BYTES = 256;
  private static final int LENGTH_BYTES = 5;

  /// @param data where the header ends
  private record Page(PageHeader header, long data) {
    long end() {
      return data + header.compressedPageSize();
    }
  }

  private Pages() {}

  /// @param skipped the indices of the columns that will not be decoded
  static void check(ChannelFile file, FileMetaData metadata, BitSet skipped) throws IOException {
    for (RowGroup group : metadata.rowGroups()) {
      for (ColumnChunk chunk : Stretch.chunks(group, skipped).toList()) {
        chunk.requireSameFile();
        if (group.numRows() > 0) {
          check(file, chunk);
        }
      }
    }
  }

  private static void check(ChannelFile file, ColumnChunk chunk) throws IOException {
    long end = chunk.chunkStartOffset() + chunk.metaData().totalCompressedSize();
    boolean snappy = chunk.metaData().codec() == CompressionCodec.SNAPPY;
    long dictionaryHeaderBytes = 0;
    for (long start = chunk.chunkStartOffset(); start < end; ) {
      Page page = pageAt(file, start);
      if (page.header().dictionaryPageHeader() != null) {
        dictionaryHeaderBytes = page.data() - start;
      }
      if (dictionaryHeaderBytes > 0 && page.end() == end + dictionaryHeaderBytes) {
        throw new UnsupportedException(
            ("the size of column \"%s\" omits its dictionary's header, as in parquet-mr before"
                    + " 1.2.9. Save the file again")
                .formatted(chunk.metaData().pathInSchema()));
      }
      if (page.end() > end || (snappy && !expandsToItsSize(file, page.header(), page.data()))) {
        throw new IOException("the page at byte " + start + " is not of the size that it gives");
      }
      start = page.end();
    }
  }

  private static Page pageAt(ChannelFile file, long start) throws IOException {
    // A header is as long as the statistics in it.
    for (int size = USUAL_HEADER_BYTES; ; size = Math.multiplyExact(size, 8)) {
      ByteBuffer bytes = file.peek(start, size);
      ThriftCompactReader reader = new ThriftCompactReader(bytes);
      try {
        PageHeader header = PageHeaderReader.read(reader);
        return new Page(header, start + reader.getBytesRead());
      } catch (ThriftTruncatedException e) {
        if (bytes.capacity() < size) {
          throw e;
        }
      }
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
