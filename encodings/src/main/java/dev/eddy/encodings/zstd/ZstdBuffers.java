package dev.eddy.encodings.zstd;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Expansions;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Span;
import java.util.stream.LongStream;

/// `vortex.zstd_buffers`: an array of another encoding, each of whose own buffers is a zstd frame.
/// They expand together, as one part.
public final class ZstdBuffers implements Expansions.Source {
  private final Expansions.Key key = new Expansions.Key(this, 1);
  private final int[] frameStarts;
  private final int[] frameLengths;
  private final int[] starts;
  private final int[] lengths;
  private final long totalBytes;

  private ZstdBuffers(ArrayNode node) {
    long[] sizes = sizes(node.metadata());
    node.check(sizes.length == node.bufferCount(), "does not give the size of each buffer");
    frameStarts = new int[sizes.length];
    frameLengths = new int[sizes.length];
    starts = new int[sizes.length];
    lengths = new int[sizes.length];
    long end = 0;
    for (int i = 0; i < sizes.length; i++) {
      long start = BufferPool.align(end);
      if (sizes[i] < 0 || sizes[i] > Integer.MAX_VALUE - start) {
        throw new LimitReachedException("an array's buffers expand beyond the limit of 2 GiB");
      }
      frameStarts[i] = node.bufferAt(i);
      frameLengths[i] = node.bufferLength(i);
      starts[i] = (int) start;
      lengths[i] = (int) sizes[i];
      end = start + sizes[i];
    }
    node.checkExpansion(end);
    totalBytes = end;
  }

  public static EncodedArray parse(ArrayNode node) {
    ZstdBuffers buffers = new ZstdBuffers(node);
    Proto metadata = node.metadata();
    node.check(metadata.find(1), "does not name the encoding within it");
    String encoding = Proto.text(metadata.bytes());
    Proto innerMetadata = metadata.find(2) ? metadata.message() : new Proto(new Span());
    return node.unwrap(
        new ArrayNode.Inner(encoding, innerMetadata, buffers.starts, buffers.lengths), buffers);
  }

  private static long[] sizes(Proto metadata) {
    LongStream.Builder sizes = LongStream.builder();
    while (metadata.next()) {
      if (metadata.field() == 3 && metadata.isDelimited()) {
        for (Proto packed = metadata.message(); packed.hasMore(); ) {
          sizes.add(packed.varint());
        }
      } else if (metadata.field() == 3) {
        sizes.add(metadata.value());
      }
    }
    return sizes.build().toArray();
  }

  @Override
  public Expansions.Key key() {
    return key;
  }

  @Override
  public long expandedBytes(int part) {
    return totalBytes;
  }

  @Override
  public void expand(Workspace w, int part, Span out) {
    for (int i = 0; i < starts.length; i++) {
      Span frame = w.slice(frameStarts[i], frameLengths[i]);
      Zstd.of(w).decompress(frame, w.scratch().part(out, starts[i], lengths[i]));
    }
  }
}
