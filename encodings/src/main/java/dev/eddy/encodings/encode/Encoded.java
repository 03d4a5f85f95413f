package dev.eddy.encodings.encode;

import dev.eddy.encodings.wire.ProtoBuilder;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An array on its way to a file: a tree of encodings, whose buffers are borrowed from a vector or
/// from scratch memory. Like the file, it holds neither type nor length.
public final class Encoded {
  /// About what a node adds to its segment's description.
  public static final int NODE_BYTES = 40;

  /// The first `length` bytes of a span, declared as aligned to `alignment` bytes.
  public record Part(Span bytes, long length, int alignment) {}

  private static final String MASKED = "vortex.masked";
  private static final byte[] NO_METADATA = {};

  private final String id;
  private final List<Part> buffers = new ArrayList<>(1);
  private final List<Encoded> children = new ArrayList<>(2);
  private byte[] metadata = NO_METADATA;
  private boolean takesValidity;
  private boolean passesValidity;

  public Encoded(String id) {
    this.id = id;
  }

  public Encoded metadata(ProtoBuilder message) {
    metadata = message.toArray();
    return this;
  }

  public Encoded buffer(Span bytes, long length, int alignment) {
    buffers.add(new Part(bytes, length, alignment));
    return this;
  }

  /// Adds a buffer that holds a message.
  public Encoded buffer(ProtoBuilder message, Scratch scratch) {
    byte[] bytes = message.toArray();
    Span copy = scratch.allocate(bytes.length);
    copy.copyFrom(0, bytes, 0, bytes.length);
    return buffer(copy, bytes.length, 1);
  }

  public Encoded child(Encoded child) {
    children.add(child);
    return this;
  }

  /// Says that a validity child may follow the others, whatever lies under its nulls.
  public Encoded takingValidity() {
    takesValidity = true;
    return this;
  }

  /// Says that the first child carries this array's nulls, whatever lies under them.
  public Encoded passingValidity() {
    passesValidity = true;
    return this;
  }

  /// This array, which has no nulls yet, with those of `validity`.
  public Encoded withValidity(@Nullable Encoded validity) {
    if (validity == null) {
      return this;
    }
    if (passesValidity) {
      children.set(0, children.getFirst().withValidity(validity));
      return this;
    }
    return (takesValidity ? this : new Encoded(MASKED).child(this)).child(validity);
  }

  /// This array, or the one within if it only adds nulls to that.
  public Encoded withoutMask() {
    return id.equals(MASKED) ? children.getFirst() : this;
  }

  public String id() {
    return id;
  }

  public byte[] metadata() {
    return metadata;
  }

  public List<Part> buffers() {
    return buffers;
  }

  public List<Encoded> children() {
    return children;
  }

  /// About the bytes that the tree takes in a file.
  public long byteSize() {
    long bytes = NODE_BYTES + metadata.length;
    for (Part buffer : buffers) {
      bytes += buffer.length();
    }
    for (Encoded child : children) {
      bytes += child.byteSize();
    }
    return bytes;
  }
}
