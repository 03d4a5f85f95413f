package dev.eddy.io.write.file;

import dev.eddy.encodings.compress.Compressor;
import dev.eddy.encodings.dict.DictEncoder;
import dev.eddy.encodings.dict.Dictionary;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// The dictionary layout of one column: its chunks hold codes for as long as one dictionary pays.
final class SharedDictionary {
  private static final long MAX_BYTES = 1 << 20;

  /// About the most that a value takes in the hash table, apart from the bytes of a long string.
  private static final long ENTRY_BYTES = 96;

  /// Numbers share a dictionary if their own would be more than this fraction of each chunk.
  private static final int VALUES_SHARE = 16;

  /// A first chunk with up to this many values gets 8-bit codes, which are the quickest to match.
  private static final int NARROW_SIZE = 64;

  private final Type type;
  private final WriteContext context;
  private final ChunkList chunks;
  private final Compressor compressor;
  private final Dictionary dictionary;

  /// Null while no dictionary is open.
  private @Nullable Type codeType;

  SharedDictionary(Type type, WriteContext context, ChunkList chunks, Compressor compressor) {
    this.type = type;
    this.context = context;
    this.chunks = chunks;
    this.compressor = compressor;
    dictionary = new Dictionary(context.memory());
  }

  /// Whether a chunk should start a shared dictionary, judged by the `array` that it compressed to
  /// alone.
  boolean isCalledFor(Encoded array) {
    Encoded values = array.withoutMask();
    return values.id().equals(DictEncoder.ID)
        && context.budget().dictionaryBytes() > 0
        && (type.shape() == Shape.VIEWS
            || values.children().get(1).byteSize() > values.byteSize() / VALUES_SHARE);
  }

  int size() {
    return dictionary.size();
  }

  boolean isOpen() {
    return codeType != null;
  }

  /// Writes `chunk` as codes, opening a dictionary if need be, and returns them as i64 values in
  /// scratch memory; or ends the dictionary, and returns null.
  @Nullable Span write(Vector chunk) {
    int count = chunk.length();
    Span codes = context.scratch().allocate(8L * count);
    // One code is kept for null.
    int room = (codeType == Type.U8 ? 256 : Dictionary.MAX_SIZE) - 1;
    int maxSize = Math.min(room, dictionary.size() + Math.max(count / 2, NARROW_SIZE));
    // Half of the budget is for the hash table, and half for long strings.
    WriteBudget budget = context.budget();
    long half = budget.dictionaryBytes() / 2;
    maxSize = (int) Math.min(maxSize, half / ENTRY_BYTES);
    long maxBytes = Math.min(Math.min(MAX_BYTES, budget.columnBytes()), half);
    if (!dictionary.encode(chunk, codes, maxSize, maxBytes, context.compression().workspace())) {
      end();
      return null;
    }
    // The reference overlooks null codes when it tests for nulls, so null is one of the values.
    Mask valid = chunk.validity();
    if (valid != null) {
      dictionary.encodeNulls(valid, codes);
    }
    if (codeType == null) {
      codeType = dictionary.size() <= NARROW_SIZE ? Type.U8 : Type.U16;
    }
    Encoded array =
        DictEncoder.forCodes(compressor.cascade()).compress(Numbers.of(codeType, codes, count));
    chunks.addCodes(context.segments().write(array), count);
    return codes;
  }

  /// Writes the values of the open dictionary, if any.
  void end() {
    if (codeType != null) {
      Encoded values = compressor.child(0).compress(dictionary.values(type, context.scratch()));
      chunks.addDictionary(context.segments().write(values), dictionary.size(), codeType);
      codeType = null;
    }
    dictionary.release();
  }

  void release() {
    dictionary.release();
  }
}
