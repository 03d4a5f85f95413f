package dev.eddy.io.write.file;

import dev.eddy.encodings.compress.CompressionContext;
import dev.eddy.encodings.compress.Compressor;
import dev.eddy.encodings.dict.DictEncoder;
import dev.eddy.encodings.dict.Dictionary;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import org.jspecify.annotations.Nullable;

/// The dictionary layout of one column: its chunks hold codes for as long as one dictionary pays.
///
/// A *small* dictionary starts with a chunk whose own values repeat. A *large* one, with 32-bit
/// codes, is for strings that repeat only over many chunks. Sorted strings never get a large one,
/// since a search for one of them would have to test all its values.
final class SharedDictionary {
  private static final long MAX_BYTES = 1 << 20;
  private static final int MIN_LARGE_SIZE = 1024;
  private static final int MAX_LARGE_SIZE = 1 << 18;
  private static final long MAX_LARGE_BYTES = 8 << 20;

  /// Enough rows to see about 64 values again among as many as a large dictionary holds.
  private static final int TRIAL_ROWS = 8192;

  private static final int MAX_BACKOFF = 63;

  /// A large dictionary goes on while at most one row in this many has a new value.
  private static final int NEW_VALUES_SHARE = 8;

  /// About the most that a value takes in the hash table, apart from the bytes of a long string.
  private static final long ENTRY_BYTES = 96;

  /// Numbers share a dictionary if their own would be more than this fraction of each chunk.
  private static final int VALUES_SHARE = 16;

  /// A first chunk with up to this many values gets 8-bit codes, which are the quickest to match.
  private static final int NARROW_SIZE = 64;

  private final Type type;
  private final WriteContext context;
  private final CompressionContext compression;
  private final ChunkList chunks;
  private final Compressor compressor;
  private final Dictionary dictionary;

  /// Null while no dictionary is open.
  private @Nullable Type codeType;

  /// Whether the last dictionary paid until it had no more room.
  private boolean outgrown;

  // The chunks before a large dictionary is next tried, and after that try if it fails.
  private int chunksToSkip;
  private int backoff;

  SharedDictionary(
      Type type,
      WriteContext context,
      CompressionContext compression,
      ChunkList chunks,
      Compressor compressor) {
    this.type = type;
    this.context = context;
    this.compression = compression;
    this.chunks = chunks;
    this.compressor = compressor;
    dictionary = new Dictionary(context.memory());
  }

  int size() {
    return dictionary.size();
  }

  long valueBytes() {
    return dictionary.valueBytes();
  }

  boolean isOpen() {
    return codeType != null;
  }

  /// Opens a dictionary if one is likely to pay, and returns as [#write] does.
  ///
  /// @param array what `chunk` compressed to alone
  /// @param last whether no more chunks are known to follow
  @Nullable Span open(Vector chunk, Encoded array, boolean last) {
    if (context.budget().dictionaryBytes() == 0) {
      return null;
    }
    Encoded values = array.withoutMask();
    boolean repeats = values.id().equals(DictEncoder.ID);
    boolean text = type.shape() == Shape.VIEWS;
    if (text && !last && (outgrown || !repeats) && context.settings().forced() == null) {
      Span codes = openLarge(chunk);
      if (codes != null) {
        return codes;
      }
    }
    return repeats
            && (text || values.children().get(1).byteSize() > values.byteSize() / VALUES_SHARE)
        ? write(chunk)
        : null;
  }

  /// Tries the first rows, and then the whole chunk. Each failure doubles the wait for another try.
  private @Nullable Span openLarge(Vector chunk) {
    outgrown = false;
    if (chunksToSkip > 0) {
      chunksToSkip--;
      return null;
    }
    chunksToSkip = backoff;
    backoff = Math.min(2 * backoff + 1, MAX_BACKOFF);
    Scratch scratch = compression.scratch();
    int count = chunk.length();
    Span codes = scratch.allocate(8L * count);
    if (count > TRIAL_ROWS) {
      Rows first = scratch.range(0, TRIAL_ROWS);
      if (!suitsLarge(Vectors.take(chunk, first, compression.workspace()), codes)) {
        return null;
      }
    }
    if (!suitsLarge(chunk, codes)) {
      return null;
    }
    codeType = Type.U32;
    return writeCodes(chunk, codes);
  }

  /// Encodes the first rows of a large dictionary, and forgets them unless it would have room for
  /// all the values that they seem to be drawn from.
  private boolean suitsLarge(Vector rows, Span codes) {
    if (encodeLarge(rows, codes)) {
      long values = Cardinality.ofHalves(codes, rows.length(), compression.scratch());
      if (values >= MIN_LARGE_SIZE && values <= largeCapacity()) {
        return true;
      }
    }
    dictionary.release();
    return false;
  }

  private boolean encodeLarge(Vector rows, Span codes) {
    return dictionary.encode(rows, codes, maxLargeSize(), maxLargeBytes(), compression.workspace());
  }

  /// Its values are compressed together, so it may hold only as much as one column buffers.
  private int maxLargeSize() {
    WriteBudget budget = context.budget();
    long bytes = Math.min(budget.columnBytes(), budget.dictionaryBytes() / 2);
    return (int) Math.min(MAX_LARGE_SIZE, bytes / ENTRY_BYTES);
  }

  private long maxLargeBytes() {
    WriteBudget budget = context.budget();
    return Math.min(MAX_LARGE_BYTES, Math.min(budget.columnBytes(), budget.dictionaryBytes()) / 2);
  }

  /// How many values like those so far a large dictionary has room for.
  private long largeCapacity() {
    return Math.min(
        maxLargeSize(),
        maxLargeBytes() * dictionary.size() / Math.max(dictionary.stringBytes(), 1));
  }

  /// Writes `chunk` as codes, and returns them as i64 values in scratch memory; or ends the
  /// dictionary, and returns null.
  @Nullable Span write(Vector chunk) {
    Span codes = compression.scratch().allocate(8L * chunk.length());
    boolean fits = codeType == Type.U32 ? extendLarge(chunk, codes) : encodeSmall(chunk, codes);
    if (!fits) {
      outgrown = codeType == Type.U16 || (codeType == Type.U32 && backoff == 0);
      end();
      return null;
    }
    return writeCodes(chunk, codes);
  }

  private boolean extendLarge(Vector chunk, Span codes) {
    int known = dictionary.size();
    if (!encodeLarge(chunk, codes)) {
      return false;
    }
    // The margin keeps a dictionary from ending on the noise in one estimate.
    if (Cardinality.of(codes, 0, chunk.length(), known, compression.scratch()) > 2 * largeCapacity()
        && dictionary.size() - known > chunk.length() / NEW_VALUES_SHARE) {
      dictionary.truncate(known);
      return false;
    }
    chunksToSkip = 0;
    backoff = 0;
    return true;
  }

  private boolean encodeSmall(Vector chunk, Span codes) {
    // One code is kept for null.
    int room = (codeType == Type.U8 ? 256 : Dictionary.MAX_SIZE) - 1;
    int maxSize = Math.min(room, dictionary.size() + Math.max(chunk.length() / 2, NARROW_SIZE));
    // Half of the budget is for the hash table, and half for long strings.
    WriteBudget budget = context.budget();
    long half = budget.dictionaryBytes() / 2;
    maxSize = (int) Math.min(maxSize, half / ENTRY_BYTES);
    long maxBytes = Math.min(Math.min(MAX_BYTES, budget.columnBytes()), half);
    return dictionary.encode(chunk, codes, maxSize, maxBytes, compression.workspace());
  }

  private Span writeCodes(Vector chunk, Span codes) {
    // The reference overlooks null codes when it tests for nulls, so null is one of the values.
    Mask valid = chunk.validity();
    if (valid != null) {
      dictionary.encodeNulls(valid, codes);
    }
    if (codeType == null) {
      codeType = dictionary.size() <= NARROW_SIZE ? Type.U8 : Type.U16;
    }
    Numbers numbers = Numbers.of(codeType, codes, chunk.length());
    Encoded array = DictEncoder.forCodes(compressor.cascade()).compress(numbers);
    chunks.addCodes(array, chunk.length());
    return codes;
  }

  /// Writes the values of the open dictionary, if any.
  void end() {
    if (codeType != null) {
      Encoded values = compressor.child(0).compress(dictionary.values(type, compression.scratch()));
      chunks.addDictionary(values, dictionary.size(), codeType);
      codeType = null;
    }
    dictionary.release();
  }

  void release() {
    dictionary.release();
  }
}
