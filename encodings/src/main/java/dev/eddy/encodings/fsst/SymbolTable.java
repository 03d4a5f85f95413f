package dev.eddy.encodings.fsst;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.OwnCompilation;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// One worker's copy of the FSST table that it last used, laid out for decoding. It is on the heap,
/// where C2 needs the fewest checks.
///
/// A code with no symbol gets length 0. It can then be looked up unchecked, and shows up as a value
/// of the wrong length.
final class SymbolTable {
  static final int ESCAPE = 255;

  /// Codes are expanded this many at a time, from one heap array to another: C2 makes a far tighter
  /// loop of that than of segments.
  private static final int PIECE = 1024;

  /// Up to this many codes are copied as whole words.
  private static final int FEW = 32;

  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long LOW_BITS = 0x0101010101010101L;

  private static final OwnCompilation HIGH_ESCAPES =
      new OwnCompilation(MethodHandles.lookup(), "highEscapes", Span.class, int.class);

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final OwnCompilation EXPAND_CODES =
      new OwnCompilation(MethodHandles.lookup(), "expandCodes");

  private final long[] symbols = new long[256];
  private final byte[] lengths = new byte[256];
  private final byte[] piece = new byte[PIECE + FEW];
  private final byte[] expanded = new byte[8 * (PIECE + FEW)];
  private final int[] froms = new int[256];
  private final int[] tos = new int[froms.length];
  private @Nullable Object owner;
  private boolean asciiSymbols;

  /// Written only so that the JIT keeps the loads of [#prefetch].
  @SuppressWarnings("UnusedVariable")
  private int touched;

  // The expansion under way.
  private Span out = new Span();
  private long written;
  private int waiting;
  private int filled;

  /// -1 if the last code expanded was an escape, and else 0.
  private int escaped;

  /// The table of the array `owner`, until the next call.
  static SymbolTable load(Workspace w, Object owner, int symbolsAt, int lengthsAt, int count) {
    SymbolTable table = w.decoder(SymbolTable.class, SymbolTable::new);
    if (table.owner != owner) {
      table.owner = null;
      w.bytes().copyTo(symbolsAt, table.symbols, count);
      w.bytes().copyTo(lengthsAt, table.lengths, 0, count);
      Arrays.fill(table.lengths, count, 256, (byte) 0);
      int invalid = 0;
      for (int length : table.lengths) {
        invalid |= length | (8 - length);
      }
      Corrupt.unless(invalid >= 0, "an FSST symbol is longer than 8 bytes");
      long bits = 0;
      for (int code = 0; code < count; code++) {
        bits |= table.symbols[code];
      }
      table.asciiSymbols = (bits & HIGH_BITS) == 0;
      table.owner = owner;
    }
    return table;
  }

  long symbol(int code) {
    return symbols[code];
  }

  int length(int code) {
    return lengths[code];
  }

  /// Whether `codes` surely stand for ASCII: every symbol is, and so is each byte after an escape.
  boolean isAscii(Span codes) {
    if (!asciiSymbols) {
      return false;
    }
    int words = (int) (Math.max(codes.length() - 1, 0) / 8);
    long found;
    try {
      found = (long) HIGH_ESCAPES.method().invokeExact(codes, words);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
    long last = codes.getLongPadded(8L * words);
    return (found | (escapes(last) & last >>> 8)) == 0;
  }

  @SuppressWarnings("unused") // It is called through HIGH_ESCAPES.
  private static long highEscapes(Span codes, int words) {
    long found = 0;
    for (int i = 0; i < words; i++) {
      found |= escapes(codes.getLong(8L * i)) & codes.getLong(8L * i + 1);
    }
    return found;
  }

  /// The top bit of each byte that is [#ESCAPE].
  private static long escapes(long word) {
    return ((word & ~HIGH_BITS) + LOW_BITS) & word & HIGH_BITS;
  }

  /// Starts to fill `target` with values, end to end.
  void start(Span target) {
    out = target;
    written = 0;
    waiting = 0;
    escaped = 0;
  }

  /// As [#add], for each of many scattered stretches. Both lists have a base of 0.
  void addEach(Span codes, Rows starts, Rows ends) {
    for (int done = 0, count; done < starts.count(); done += count) {
      count = Math.min(froms.length, starts.count() - done);
      starts.distances().copyTo(4L * done, froms, count);
      ends.distances().copyTo(4L * done, tos, count);
      prefetch(codes, count);
      for (int i = 0; i < count; i++) {
        add(codes, froms[i], tos[i]);
      }
    }
  }

  /// Touches both ends of each stretch of codes. A loop this tight has many cache misses under way
  /// at once, where [#add] would wait for each in turn.
  private void prefetch(Span codes, int count) {
    int seen = 0;
    for (int i = 0; i < count; i++) {
      int from = froms[i];
      int to = tos[i];
      if (from < to) {
        seen |= codes.getByte(from) | codes.getByte(to - 1);
      }
    }
    touched = seen;
  }

  /// Adds what the codes of `[from, to)` stand for.
  void add(Span codes, int from, int to) {
    Corrupt.unless(from <= to, "FSST offsets are out of order");
    if (to - from <= FEW && from <= codes.length() - FEW) {
      WORDS.set(piece, waiting, codes.getLong(from));
      WORDS.set(piece, waiting + 8, codes.getLong(from + 8L));
      if (to - from > 16) {
        WORDS.set(piece, waiting + 16, codes.getLong(from + 16L));
        WORDS.set(piece, waiting + 24, codes.getLong(from + 24L));
      }
      took(to - from);
      return;
    }
    for (int in = from, count; in < to; in += count) {
      count = Math.min(to - in, PIECE - waiting);
      codes.copyTo(in, piece, waiting, count);
      took(count);
    }
  }

  private void took(int count) {
    waiting += count;
    if (waiting >= PIECE) {
      expandPiece();
    }
  }

  /// Ends the values, which must have `bytes` bytes in all.
  void finish(long bytes) {
    expandPiece();
    Corrupt.unless(escaped == 0, "an FSST value ends in the middle of an escape");
    Corrupt.unless(written == bytes, "an FSST value does not have its stated length");
  }

  private void expandPiece() {
    try {
      EXPAND_CODES.method().invokeExact(this);
    } catch (Throwable e) {
      throw OwnCompilation.rethrow(e);
    }
    waiting = 0;
    Corrupt.unless(
        written + filled <= out.length(), "an FSST value does not have its stated length");
    out.copyFrom(written, expanded, 0, filled);
    written += filled;
  }

  @SuppressWarnings("unused") // It is called through EXPAND_CODES.
  private void expandCodes() {
    filled = 0;
    for (int in = 0, to; in < waiting; in = to) {
      in = escaped == 0 ? expandSymbols(in) : in;
      to = Math.min(in + 8, waiting);
      expandWithEscapes(in, to);
    }
  }

  /// Takes eight codes at a time, and returns where the first eight with an escape start, or else
  /// the last few.
  private int expandSymbols(int from) {
    byte[] codes = piece;
    byte[] bytes = expanded;
    long[] words = symbols;
    byte[] sizes = lengths;
    int at = filled;
    int in = from;
    for (int end = waiting; in < end - 7; in += 8) {
      long eight = (long) WORDS.get(codes, in);
      if (escapes(eight) != 0) {
        break;
      }
      for (int shift = 0; shift < 64; shift += 8) {
        int code = (int) (eight >>> shift);
        // Masking by a table's own length, in place of 0xFF, is what lets C2 drop its bounds check.
        WORDS.set(bytes, at, words[code & (words.length - 1)]);
        at += sizes[code & (sizes.length - 1)];
      }
    }
    filled = at;
    return in;
  }

  /// Has no branch on the codes, since escapes come at random. The escape's own length is 0.
  private void expandWithEscapes(int from, int to) {
    int at = filled;
    int literal = escaped;
    for (int in = from; in < to; in++) {
      int code = piece[in] & 0xFF;
      WORDS.set(expanded, at, (symbols[code] & ~literal) | (code & literal));
      at += (lengths[code] & ~literal) - literal;
      literal = (ESCAPE - 1 - code) >> 31 & ~literal;
    }
    escaped = literal;
    filled = at;
  }
}
