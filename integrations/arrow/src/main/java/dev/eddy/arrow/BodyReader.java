package dev.eddy.arrow;

import static dev.eddy.arrow.Messages.require;

import dev.eddy.arrowschema.ArrowField;
import dev.eddy.arrowschema.Storage;
import dev.eddy.error.LimitReachedException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/// Cuts the body of one message into arrays, which borrow it. Compressed buffers are expanded into
/// the arena.
final class BodyReader {
  private static final long MAX_BYTES = 16L << 30;

  /// In place of a buffer's expanded length: compression did not pay.
  private static final long STORED = -1;

  private final RecordBatch batch;
  private final MemorySegment body;
  private final @Nullable Codec codec;
  private final Arena arena;
  private int nodes;
  private int buffers;
  private int views;
  private long expandedBytes;

  BodyReader(RecordBatch batch, MemorySegment body, @Nullable Codec codec, Arena arena) {
    this.batch = batch;
    this.body = body;
    this.codec = codec;
    this.arena = arena;
  }

  static void requireRoomFor(long bytes) {
    if (bytes > MAX_BYTES) {
      throw new LimitReachedException("a record batch is larger than 16 GiB");
    }
  }

  /// A struct of the batch's columns.
  ArrayData columns(List<ArrowField> fields) {
    List<ArrayData> columns = arrays(fields);
    require(
        batch.length() >= 0 && columns.stream().allMatch(c -> c.length() == batch.length()),
        "a batch and its columns differ in length");
    return new ArrayData(batch.length(), null, List.of(), columns);
  }

  private List<ArrayData> arrays(List<ArrowField> fields) {
    List<ArrayData> arrays = new ArrayList<>();
    for (ArrowField field : fields) {
      arrays.add(array(field));
    }
    return arrays;
  }

  private ArrayData array(ArrowField field) {
    require(nodes < batch.nodesLength(), "a batch has too few arrays");
    FieldNode node = batch.nodes(nodes++);
    require(node.length() >= 0, "an array has a negative length");
    MemorySegment validity = field.hasValidity() ? nextBuffer() : null;
    boolean coded = field.dictionary() != null;
    List<MemorySegment> values = new ArrayList<>();
    for (long i = coded ? 1 : bufferCount(field.storage()); i > 0; i--) {
      values.add(nextBuffer());
    }
    return new ArrayData(
        node.length(),
        node.nullCount() == 0 ? null : validity,
        values,
        coded ? List.of() : arrays(field.children()));
  }

  /// Besides the validity.
  private long bufferCount(Storage storage) {
    return switch (storage) {
      case Storage.Nulls _, Storage.Runs _, Storage.Structs _, Storage.FixedLists _ -> 0;
      case Storage.Bytes _, Storage.ListViews _ -> 2;
      case Storage.ByteViews _ -> {
        require(views < batch.variadicBufferCountsLength(), "views have no count of buffers");
        yield 1 + batch.variadicBufferCounts(views++);
      }
      default -> 1;
    };
  }

  private MemorySegment nextBuffer() {
    require(buffers < batch.buffersLength(), "a batch has too few buffers");
    Buffer buffer = batch.buffers(buffers++);
    if (buffer.length() == 0) {
      return MemorySegment.NULL;
    }
    MemorySegment bytes = body.asSlice(buffer.offset(), buffer.length());
    if (codec == null) {
      return bytes;
    }
    long length = Endianness.LITTLE.signed(bytes, 0, Long.BYTES);
    MemorySegment compressed = bytes.asSlice(Long.BYTES);
    if (length == STORED) {
      return compressed;
    }
    require(codec.canExpand(compressed.byteSize(), length), "a buffer has an impossible length");
    expandedBytes += length;
    requireRoomFor(expandedBytes);
    MemorySegment expanded = arena.allocate(length, Long.BYTES);
    if (length > 0) {
      codec.expand(compressed, expanded);
    }
    return expanded;
  }
}
