package dev.eddy.encodings.pco;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.paged.PagedArray;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Expansions;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import java.util.stream.IntStream;

/// `vortex.pco`: numbers in pcodec's wrapped format. A page decodes alone, given the description of
/// the chunk that it belongs to.
public final class PcoPages implements PagedArray.Pages {
  private static final int OLDEST_FORMAT = 3;
  private static final int NEWEST_FORMAT = 4;

  private final Type type;
  private final Expansions.Key key;

  /// Of each page.
  private final int[] valueCounts;

  private final int[] chunks;

  /// Of each buffer: first the chunks' descriptions, then the pages.
  private final int[] bufferStarts;

  private final int[] bufferLengths;

  public PcoPages(ArrayNode node) {
    type = node.type();
    node.checkType(type.isInteger() || type.isFloat());
    Proto metadata = node.metadata();
    node.check(metadata.find(1) && metadata.bytes().length() > 0, "has no header");
    int format = metadata.bytes().getByte(0) & 0xFF;
    if (format < OLDEST_FORMAT || format > NEWEST_FORMAT) {
      throw new UnsupportedException("this release of Eddy cannot read pco format " + format);
    }
    IntStream.Builder counts = IntStream.builder();
    IntStream.Builder owners = IntStream.builder();
    int chunkCount = 0;
    for (metadata.rewind(); metadata.next(); ) {
      if (metadata.field() == 2) {
        for (Proto chunk = metadata.message(); chunk.next(); ) {
          if (chunk.field() == 1) {
            counts.add(chunk.message().count(1));
            owners.add(chunkCount);
          }
        }
        chunkCount++;
      }
    }
    valueCounts = counts.build().toArray();
    chunks = owners.build().toArray();
    int buffers = node.bufferCount();
    node.check(buffers == chunkCount + chunks.length, "lacks one buffer for each chunk and page");
    bufferStarts = IntStream.range(0, buffers).map(node::bufferAt).toArray();
    bufferLengths = IntStream.range(0, buffers).map(node::bufferLength).toArray();
    key = new Expansions.Key(this, chunks.length);
  }

  @Override
  public Expansions.Key key() {
    return key;
  }

  @Override
  public int count() {
    return valueCounts.length;
  }

  @Override
  public int valueCount(int page) {
    return valueCounts[page];
  }

  @Override
  public long expandedBytes(int page) {
    return (long) valueCounts[page] * type.width();
  }

  @Override
  public void expand(Workspace w, int page, Span out) {
    Span chunk = buffer(w, chunks[page]);
    Span body = buffer(w, bufferStarts.length - count() + page);
    w.decoder(PageDecoder.class, PageDecoder::new).decode(type, chunk, body, out, w.scratch());
  }

  private Span buffer(Workspace w, int index) {
    return w.slice(bufferStarts[index], bufferLengths[index]);
  }
}
