package dev.eddy.encodings.array;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.Limits;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/// The tree of nodes and buffers that one segment holds. Borrows the segment. One thread at a time.
public final class SerializedArray {
  /// Builds the array of whichever encoding a node names.
  public interface Parser {
    EncodedArray parse(ArrayNode node);
  }

  private static final int DESCRIPTOR_BYTES = 8;

  private final Span segment;
  private final FlatBuffer flat;
  private final List<String> encodings;
  private final Limits limits;
  private final Parser parser;
  private final int descriptors;
  private final int[] bufferStarts;

  /// Nodes may be shared, so a small tree could otherwise unfold into a huge one.
  private long nodesLeft;

  // Around the buffers that the array being built has asked for.
  private int extentStart;
  private int extentEnd;

  /// @param inlined the tree, if the layout carries it; otherwise it ends the segment
  /// @param encodings the file's encoding ids, by number
  public SerializedArray(
      Span segment, @Nullable Span inlined, List<String> encodings, Limits limits, Parser parser) {
    this.parser = parser;
    this.limits = limits;
    this.segment = segment;
    this.encodings = encodings;
    flat = new FlatBuffer(inlined != null ? inlined : trailingTree(segment));
    nodesLeft = flat.bytes().length();
    descriptors = flat.reference(flat.root(), 1);
    bufferStarts = new int[flat.length(descriptors, DESCRIPTOR_BYTES)];
    long end = 0;
    for (int i = 0; i < bufferStarts.length; i++) {
      int descriptor = flat.element(descriptors, i, DESCRIPTOR_BYTES);
      if (flat.unsignedAt(descriptor + 3, 1) != 0) {
        throw new UnsupportedException("a buffer uses block compression, which Eddy cannot read");
      }
      long start = end + flat.unsignedAt(descriptor, 2);
      end = start + flat.unsignedAt(descriptor + 4, 4);
      Corrupt.unless(
          end <= segment.length(), "an array's buffers run past the end of their segment");
      bufferStarts[i] = (int) start;
    }
  }

  private static Span trailingTree(Span segment) {
    long end = segment.length() - 4;
    Corrupt.unless(end >= 0, "a segment is too short to hold an array");
    long size = Integer.toUnsignedLong(segment.getInt(end));
    Corrupt.unless(size <= end, "an array's description is larger than its segment");
    return new Span().wrap(segment, end - size, size);
  }

  /// Validates the tree as an array of this type and length.
  public EncodedArray parse(Type type, int length) {
    return build(root(), type, length, Nesting.NONE);
  }

  /// The cascade of encodings, such as `vortex.alp(fastlanes.bitpacked)`.
  public String describe() {
    return describe(root(), Nesting.NONE);
  }

  private String describe(int table, Nesting nesting) {
    visit();
    int children = flat.reference(table, 2);
    StringJoiner text = new StringJoiner(", ", "(", ")").setEmptyValue("");
    for (int i = 0; i < flat.length(children, 4); i++) {
      text.add(describe(flat.referenceAt(children, i), nesting.within(Type.NULL, false)));
    }
    return encoding(table) + text;
  }

  private int root() {
    int root = flat.reference(flat.root(), 0);
    Corrupt.unless(root != 0, "an array has no root");
    return root;
  }

  EncodedArray build(int table, Type type, int length, Nesting nesting) {
    visit();
    int outerStart = extentStart;
    int outerEnd = extentEnd;
    extentStart = Integer.MAX_VALUE;
    extentEnd = 0;
    try {
      EncodedArray array = parser.parse(new ArrayNode(this, table, type, length, nesting));
      array.setExtent(extentStart, extentEnd);
      return array;
    } finally {
      extentStart = Math.min(extentStart, outerStart);
      extentEnd = Math.max(extentEnd, outerEnd);
    }
  }

  private void visit() {
    Corrupt.unless(--nodesLeft >= 0, "an array has more nodes than its description has bytes");
  }

  String encoding(int table) {
    int number = (int) flat.unsigned(table, 0, 2);
    Corrupt.unless(
        number < encodings.size(), "an array names an encoding that the footer does not list");
    return encodings.get(number);
  }

  FlatBuffer flatBuffer() {
    return flat;
  }

  Parser parser() {
    return parser;
  }

  Limits limits() {
    return limits;
  }

  Span segment() {
    return segment;
  }

  int bufferAt(int number) {
    Corrupt.unless(number < bufferStarts.length, "an array names a buffer that its segment lacks");
    extentStart = Math.min(extentStart, bufferStarts[number]);
    extentEnd = Math.max(extentEnd, bufferStarts[number] + bufferLength(number));
    return bufferStarts[number];
  }

  int bufferLength(int number) {
    return (int) flat.unsignedAt(flat.element(descriptors, number, DESCRIPTOR_BYTES) + 4, 4);
  }
}
