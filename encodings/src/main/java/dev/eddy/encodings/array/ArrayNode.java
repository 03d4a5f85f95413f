package dev.eddy.encodings.array;

import dev.eddy.encodings.scalar.Scalars;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.wire.FlatBuffer;
import dev.eddy.encodings.wire.Proto;
import dev.eddy.encodings.workspace.Expansions;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import org.jspecify.annotations.Nullable;

/// One node of a serialized array, with the type and length that its parent gives it. An encoding
/// reads it to build its [EncodedArray], and must not keep it.
public final class ArrayNode {
  private static final long PARSING_BYTES = 4 << 20;

  private final SerializedArray tree;
  private final FlatBuffer flat;
  private final int table;
  private final Type type;
  private final int length;
  private final Nesting nesting;
  private final @Nullable Inner inner;

  /// The node that a wrapping one stands for: it has the wrapper's children, but its buffers lie in
  /// an expansion.
  public record Inner(String encoding, Proto metadata, int[] bufferStarts, int[] bufferLengths) {}

  ArrayNode(SerializedArray tree, int table, Type type, int length, Nesting nesting) {
    this(tree, table, type, length, nesting, null);
  }

  private ArrayNode(
      SerializedArray tree,
      int table,
      Type type,
      int length,
      Nesting nesting,
      @Nullable Inner inner) {
    this.inner = inner;
    this.tree = tree;
    this.flat = tree.flatBuffer();
    this.table = table;
    this.type = type;
    this.length = length;
    this.nesting = nesting;
  }

  public Type type() {
    return type;
  }

  public int length() {
    return length;
  }

  public String encoding() {
    return inner != null ? inner.encoding() : tree.encoding(table);
  }

  public Proto metadata() {
    if (inner != null) {
      return inner.metadata().rewind();
    }
    int vector = flat.reference(table, 1);
    return new Proto(flat.bytes(), vector + 4, flat.length(vector, 1));
  }

  public int bufferCount() {
    return flat.length(flat.reference(table, 3), 2);
  }

  /// Where a buffer starts in the segment.
  public int bufferAt(int index) {
    return inner != null ? inner.bufferStarts()[index] : tree.bufferAt(bufferNumber(index));
  }

  public int bufferLength(int index) {
    return inner != null ? inner.bufferLengths()[index] : tree.bufferLength(bufferNumber(index));
  }

  /// Where a buffer starts, which must have exactly `bytes` bytes.
  public int bufferOfSize(int index, long bytes) {
    if (bufferLength(index) != bytes) {
      throw corrupt(
          "has a buffer of " + bufferLength(index) + " bytes where " + bytes + " are needed");
    }
    return bufferAt(index);
  }

  private int bufferNumber(int index) {
    return (int) flat.unsignedAt(flat.element(flat.reference(table, 3), index, 2), 2);
  }

  /// The value of this node's type that a buffer holds.
  public Scalars scalar(int buffer) {
    if (inner != null) {
      throw new UnsupportedException(
          "this release of Eddy cannot read " + encoding() + " with compressed buffers");
    }
    return Scalars.of(type, new Proto(tree.segment(), bufferAt(buffer), bufferLength(buffer)));
  }

  public int childCount() {
    return flat.length(flat.reference(table, 2), 4);
  }

  /// Builds a child, whose length comes from the file and is checked here.
  public EncodedArray child(int index, Type childType, long childLength) {
    return child(index, childType, childLength, false);
  }

  /// As [#child], for a sorted one that each request searches.
  public EncodedArray searchedChild(int index, Type childType, long childLength) {
    return child(index, childType, childLength, true);
  }

  private EncodedArray child(int index, Type childType, long childLength, boolean searched) {
    if (childLength < 0 || childLength > Integer.MAX_VALUE) {
      throw new LimitReachedException(
          encoding() + " claims " + childLength + " values, above the limit of 2^31 - 1");
    }
    int childTable = flat.referenceAt(flat.reference(table, 2), index);
    EncodedArray child =
        tree.build(childTable, childType, (int) childLength, nesting.within(type, searched));
    return inner == null ? child : new RedirectedArray(child, null);
  }

  /// Builds the array that this node wraps, whose buffers are part 0 of `buffers`.
  public EncodedArray unwrap(Inner wrapped, Expansions.Source buffers) {
    check(inner == null, "is wrapped twice");
    ArrayNode node = new ArrayNode(tree, table, type, length, nesting, wrapped);
    return new RedirectedArray(tree.parser().parse(node), buffers);
  }

  /// The few integers of a child that are needed to build the others.
  ///
  /// Parsing has no workspace, so this makes one. A plain child takes no memory from it.
  public long[] childValues(int index, Type childType, int count) {
    EncodedArray child = child(index, childType, count);
    long[] values = new long[count];
    try (BufferPool pool = new BufferPool(PARSING_BYTES)) {
      Scratch scratch = new Scratch(pool.account(MemoryAccount.Purpose.CURSORS, "parsing"));
      try {
        Workspace w =
            new Workspace(scratch, new Kernels(Kernels.Mode.SCALAR)).reading(tree.segment());
        for (int i = 0; i < count; i++) {
          values[i] = child.longAt(w, i);
        }
      } finally {
        scratch.release();
      }
    }
    return values;
  }

  /// Checks the numbers of buffers and children of an encoding that has no validity child.
  public void expect(int buffers, int children) {
    if (bufferCount() != buffers || childCount() != children) {
      throw corrupt(
          "has %d buffers and %d children, where %d and %d are needed"
              .formatted(bufferCount(), childCount(), buffers, children));
    }
  }

  /// As [#expect], where a validity child may follow the `children`; returns that.
  public Validity expectWithValidity(int buffers, int children) {
    boolean present = childCount() == children + 1;
    expect(buffers, present ? children + 1 : children);
    return present ? validity(children) : Validity.ALL_VALID;
  }

  /// The child at `index`, as this node's validity.
  public Validity validity(int index) {
    return type.isNullable() ? new Validity(child(index, Type.BOOL, length)) : Validity.ALL_VALID;
  }

  /// The type of a child that carries this node's nulls.
  public Type withOwnNullability(Type childType) {
    return childType.withNullability(type.isNullable());
  }

  /// Refuses a frame or page that would expand to more than the engine allows.
  public void checkExpansion(long bytes) {
    if (bytes > tree.limits().expandedBytes()) {
      throw new LimitReachedException(
          "%s would expand to %d bytes, above the limit of %d. Raise the expansion limit"
              .formatted(encoding(), bytes, tree.limits().expandedBytes()));
    }
  }

  public void checkType(boolean suitable) {
    if (!suitable) {
      throw corrupt("cannot hold that type");
    }
  }

  /// Fails with "`encoding` of `type` `complaint`" unless `valid`.
  public void check(boolean valid, String complaint) {
    if (!valid) {
      throw corrupt(complaint);
    }
  }

  public CorruptFileException corrupt(String complaint) {
    return Corrupt.because(encoding() + " of " + type + " " + complaint);
  }
}
