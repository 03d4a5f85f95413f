package dev.eddy.encodings.fsst;

import dev.eddy.encodings.encode.Sample;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.Arrays;
import java.util.BitSet;

/// Learns symbols from a sample of strings, after Boncz, Neumann and Leis: each round encodes the
/// sample, and keeps the symbols and the joined neighbours that covered the most bytes.
///
/// Its tables have a fixed size, and keep nothing from one sample to the next. One thread at a
/// time.
public final class FsstTrainer {
  private static final int SAMPLE_BYTES = 32 * 1024;
  private static final int PIECE_BYTES = 512;
  private static final int MAX_PIECES = 4096;
  private static final int ROUNDS = 7;

  /// Tokens are codes, and then the 256 bytes that may be escaped.
  private static final int TOKENS = 512;

  /// An escape takes two codes, so a single byte is worth more than its length.
  private static final int SINGLE_BYTE_WEIGHT = 8;

  /// A pair that is seen less often than this is not worth a symbol.
  private static final int MIN_PAIR_COUNT = 2;

  final SymbolMatcher matcher = new SymbolMatcher();
  private final int[] pieceEnds = new int[MAX_PIECES];
  private final int[] tokenCounts = new int[TOKENS];
  private final char[] pairCounts = new char[TOKENS * TOKENS];

  /// The candidate symbols. Each has its gain in the high 32 bits, and its first and second token
  /// in the low ones.
  private final long[] offers = new long[SAMPLE_BYTES + TOKENS];

  // The symbols that a round has chosen so far, and the matcher's slots that they take.
  private final long[] words = new long[SymbolTable.ESCAPE];
  private final byte[] lengths = new byte[SymbolTable.ESCAPE];
  private final BitSet slots = new BitSet(SymbolMatcher.SLOTS);

  private Span text = new Span();
  private int pieces;
  private int pairsSeen;

  /// Copies a sample of `strings`, which have `bytes` bytes in all, to scratch memory.
  void sample(Vector strings, long bytes, Scratch scratch) {
    int count = strings.length();
    long pieceBytes = Math.clamp(bytes / count, 1, PIECE_BYTES);
    int wanted =
        (int)
            Math.min(
                Math.min(MAX_PIECES, SAMPLE_BYTES / pieceBytes),
                Math.max(count, bytes / PIECE_BYTES));
    text = scratch.allocate(SAMPLE_BYTES);
    int at = 0;
    for (pieces = 0; pieces < wanted; pieces++) {
      int row = Sample.row(pieces, wanted, count);
      int length = Math.min(Math.min(strings.byteLength(row), PIECE_BYTES), SAMPLE_BYTES - at);
      int start = Sample.row(pieces % 16, 16, strings.byteLength(row) - length);
      text.copyFrom(at, strings.byteSpan(row), strings.byteOffset(row) + start, length);
      at += length;
      pieceEnds[pieces] = at;
    }
  }

  /// The codes that these symbols take for each byte of the sample.
  double codesPerByte(Symbols symbols) {
    matcher.load(symbols);
    int codes = 0;
    int at = 0;
    for (int piece = 0; piece < pieces; piece++) {
      while (at < pieceEnds[piece]) {
        int match = matcher.match(SymbolMatcher.peek(text, at, pieceEnds[piece]));
        codes += match == SymbolMatcher.ESCAPED ? 2 : 1;
        at += match >>> 8;
      }
    }
    return (double) codes / Math.max(at, 1);
  }

  Symbols train() {
    Symbols symbols = Symbols.NONE;
    for (int round = 1; round <= ROUNDS; round++) {
      count(symbols);
      symbols = select(symbols, rank(symbols, round < ROUNDS));
    }
    return symbols;
  }

  private void count(Symbols symbols) {
    matcher.load(symbols);
    Arrays.fill(tokenCounts, 0);
    pairsSeen = 0;
    for (int piece = 0, at = 0; piece < pieces; piece++) {
      for (int previous = -1; at < pieceEnds[piece]; ) {
        long word = SymbolMatcher.peek(text, at, pieceEnds[piece]);
        int match = matcher.match(word);
        int firstByte = 256 + ((int) word & 0xFF);
        int token = match >>> 8 == 1 ? firstByte : match & 0xFF;
        tokenCounts[token]++;
        if (previous >= 0 && pairCounts[previous * TOKENS + token]++ == 0) {
          offers[pairsSeen++] = previous * TOKENS + token;
        }
        previous = token;
        at += match >>> 8;
      }
    }
  }

  private static int length(Symbols symbols, int token) {
    return token >= 256 ? 1 : symbols.lengths()[token];
  }

  private static long word(Symbols symbols, int token) {
    return token >= 256 ? token - 256 : symbols.words()[token];
  }

  /// Turns the counts into offers, sorted with the best last, and returns their number. A lone
  /// token is offered with the escape as its second.
  private int rank(Symbols symbols, boolean joins) {
    int count = 0;
    for (int i = 0; i < pairsSeen; i++) {
      int pair = (int) offers[i];
      int first = length(symbols, pair / TOKENS);
      if (joins && first < 8 && pairCounts[pair] >= MIN_PAIR_COUNT) {
        offers[count++] =
            ((long) pairCounts[pair] * Math.min(8, first + length(symbols, pair % TOKENS))) << 32
                | pair;
      }
      pairCounts[pair] = 0;
    }
    for (int token = 0; token < TOKENS; token++) {
      if (tokenCounts[token] > 0) {
        long weight = token >= 256 ? SINGLE_BYTE_WEIGHT : length(symbols, token);
        offers[count++] = (tokenCounts[token] * weight) << 32 | token * TOKENS + SymbolTable.ESCAPE;
      }
    }
    Arrays.sort(offers, 0, count);
    return count;
  }

  private Symbols select(Symbols old, int offerCount) {
    slots.clear();
    int count = 0;
    for (int i = offerCount - 1; i >= 0 && count < words.length; i--) {
      int first = (int) offers[i] / TOKENS;
      int second = (int) offers[i] % TOKENS;
      long word = word(old, first);
      int length = length(old, first);
      if (second != SymbolTable.ESCAPE) {
        word |= word(old, second) << (8 * length);
        length = Math.min(8, length + length(old, second));
      }
      boolean endsInZero = length > 1 && word >>> (8 * length - 8) == 0;
      if (endsInZero || (length > 2 && slots.get(SymbolMatcher.slot(word)))) {
        continue;
      }
      if (length > 2) {
        slots.set(SymbolMatcher.slot(word));
      }
      words[count] = word;
      lengths[count++] = (byte) length;
    }
    return inFileOrder(count);
  }

  private Symbols inFileOrder(int count) {
    Symbols ordered = new Symbols(new long[count], new byte[count]);
    int code = 0;
    for (int rank = 1; rank <= 8; rank++) {
      for (int i = 0; i < count; i++) {
        if (lengths[i] == rank % 8 + 1) {
          ordered.words()[code] = words[i];
          ordered.lengths()[code++] = lengths[i];
        }
      }
    }
    return ordered;
  }
}
