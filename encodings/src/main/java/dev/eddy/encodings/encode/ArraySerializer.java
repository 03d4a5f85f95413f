package dev.eddy.encodings.encode;

import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.encodings.wire.FlatBuilder;
import dev.eddy.error.LimitReachedException;
import java.util.ArrayList;
import java.util.List;

/// Lays an [Encoded] tree out as the segment that [SerializedArray] reads.
public final class ArraySerializer {
  /// Segments have a multiple of this many bytes, and their large buffers start at one, so that no
  /// vector load straddles a cache line.
  public static final int ALIGNMENT = 64;

  private static final int LARGE_BUFFER_BYTES = 1024;
  private static final int REFERENCE = FlatBuilder.REFERENCE;

  private final ByteOutput out;
  private final List<String> ids;
  private final List<Encoded.Part> buffers = new ArrayList<>();
  private int buffersNamed;

  private ArraySerializer(ByteOutput out, List<String> ids) {
    this.out = out;
    this.ids = ids;
  }

  /// Appends the segment to `out`, adds any new encoding to `ids`, and returns the alignment that
  /// the segment must declare.
  public static int write(Encoded array, ByteOutput out, List<String> ids) {
    return new ArraySerializer(out, ids).write(array);
  }

  private int write(Encoded array) {
    collect(array);
    if (buffers.size() > 0xFFFF || array.byteSize() > Integer.MAX_VALUE - (1 << 24)) {
      throw new LimitReachedException(
          "one segment would exceed the limit of 2 GiB or of 65,535 buffers");
    }
    long start = out.length();
    long[] descriptors = new long[buffers.size()];
    int alignment = 8;
    for (int i = 0; i < descriptors.length; i++) {
      Encoded.Part buffer = buffers.get(i);
      long padding =
          start - out.length()
              & (buffer.length() >= LARGE_BUFFER_BYTES ? ALIGNMENT : buffer.alignment()) - 1;
      out.zeros(padding);
      out.put(buffer.bytes(), 0, buffer.length());
      descriptors[i] =
          padding
              | (long) Integer.numberOfTrailingZeros(buffer.alignment()) << 16
              | buffer.length() << 32;
      alignment = Math.max(alignment, buffer.alignment());
    }
    out.zeros(start - out.length() & 7);
    long treeStart = out.length();
    FlatBuilder flat = new FlatBuilder(out);
    long root = flat.root(flat.table(REFERENCE, REFERENCE));
    long vector = flat.link(root, 1, flat.vector(descriptors.length, 8));
    for (int i = 0; i < descriptors.length; i++) {
      out.span().setLong(vector + 4 + 8L * i, descriptors[i]);
    }
    flat.link(root, 0, node(flat, array));
    // The padding counts as part of the tree, so that no byte lies between segments unchecked.
    out.zeros(start - out.length() - 4 & ALIGNMENT - 1);
    out.putInt((int) (out.length() - treeStart));
    return alignment;
  }

  private void collect(Encoded array) {
    buffers.addAll(array.buffers());
    for (Encoded child : array.children()) {
      collect(child);
    }
  }

  private long node(FlatBuilder flat, Encoded array) {
    int bufferCount = array.buffers().size();
    int childCount = array.children().size();
    boolean hasMetadata = array.metadata().length > 0;
    long node =
        flat.table(
            2,
            hasMetadata ? REFERENCE : 0,
            childCount > 0 ? REFERENCE : 0,
            bufferCount > 0 ? REFERENCE : 0);
    flat.set(node, 0, 2, number(ids, array.id()));
    if (hasMetadata) {
      flat.link(node, 1, flat.bytes(array.metadata()));
    }
    if (bufferCount > 0) {
      long numbers = flat.link(node, 3, flat.vector(bufferCount, 2));
      for (int i = 0; i < bufferCount; i++) {
        out.span().setShort(numbers + 4 + 2L * i, (short) buffersNamed++);
      }
    }
    if (childCount > 0) {
      long children = flat.link(node, 2, flat.vector(childCount, REFERENCE));
      for (int i = 0; i < childCount; i++) {
        flat.linkAt(children, i, node(flat, array.children().get(i)));
      }
    }
    return node;
  }

  /// The position of `id` in a footer's list, to which it is added on its first use.
  public static int number(List<String> ids, String id) {
    if (!ids.contains(id)) {
      ids.add(id);
    }
    return ids.indexOf(id);
  }
}
