package dev.eddy.encodings.fsst;

import dev.eddy.encodings.predicate.Like;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import java.util.Arrays;

/// Says where among FSST codes a pattern's needle may lie. One thread at a time.
///
/// Any occurrence has one code that stands for a given byte of the needle, and few symbols agree
/// with the needle around that byte. Their codes are the *anchors*. The byte is chosen so that they
/// are rare. The escape is always one, since any byte may follow it.
///
/// A *cut* is a place between two bytes of the needle, or at either end. Sets of cuts are bits.
final class Anchors {
  private static final int CODES = 256;
  private static final int MAX_NEEDLE = Long.BYTES;
  private static final int SAMPLE = 2048;

  /// With more anchors than one code in this many, most rows have several.
  private static final int CODES_PER_ANCHOR = 6;

  private static final int EVERY_CUT = (2 << MAX_NEEDLE) - 1;

  /// Stands for the cut between an escape and the chosen byte.
  private static final int LITERAL = EVERY_CUT + 1;

  // For each code, the cuts at which its symbol may start and end.
  private final int[] starts = new int[CODES];
  private final int[] ends = new int[CODES];

  // The same, where it covers the chosen byte.
  private final int[] anchorStarts = new int[CODES];
  private final int[] anchorEnds = new int[CODES];

  /// For each code, a bit for each byte of the needle that it may cover.
  private final int[] covered = new int[CODES];

  private final int[] frequencies = new int[CODES];
  private long needle;
  private int length;
  private boolean rare;

  /// Sets the bits of the anchors among 256, judging from `codes` which are rare.
  void choose(Like pattern, SymbolTable symbols, Span codes, Mask anchors) {
    length = Math.min(pattern.needleBytes(), MAX_NEEDLE);
    needle = 0;
    for (int i = 0; i < length; i++) {
      needle |= (long) pattern.needleByte(i) << (8 * i);
    }
    for (int code = 0; code < CODES; code++) {
      align(code, symbols, -1, starts, ends);
      // Beyond the needle's ends any neighbour will do, and an escape may stand for anything.
      starts[code] |= symbols.length(code) == 0 ? EVERY_CUT : 1 << length;
      ends[code] |= symbols.length(code) == 0 ? EVERY_CUT : 1;
    }
    int chosen = rarestByte(codes);
    anchors.fill(false);
    for (int code = 0; code < CODES; code++) {
      if ((covered[code] >>> chosen & 1) != 0) {
        align(code, symbols, 1 << chosen, anchorStarts, anchorEnds);
        anchors.set(code);
      }
    }
    anchors.set(SymbolTable.ESCAPE);
    anchorStarts[SymbolTable.ESCAPE] = EVERY_CUT;
    anchorEnds[SymbolTable.ESCAPE] = LITERAL;
    starts[pattern.needleByte(chosen)] |= LITERAL;
  }

  /// Tries a symbol at each place where it overlaps any of the `wanted` bytes of the needle.
  private void align(int code, SymbolTable symbols, int wanted, int[] firstCuts, int[] lastCuts) {
    long symbol = symbols.symbol(code);
    int size = symbols.length(code);
    firstCuts[code] = 0;
    lastCuts[code] = 0;
    covered[code] = 0;
    for (int at = 1 - size; size > 0 && at < length; at++) {
      int from = Math.max(at, 0);
      int to = Math.min(at + size, length);
      long differences = needle >>> (8 * from) ^ symbol >>> (8 * (from - at));
      int bytes = (1 << to) - (1 << from);
      if ((differences & Mask.lowBits(8 * (to - from))) == 0 && (bytes & wanted) != 0) {
        firstCuts[code] |= 1 << from;
        lastCuts[code] |= 1 << to;
        covered[code] |= bytes;
      }
    }
  }

  private int rarestByte(Span codes) {
    Arrays.fill(frequencies, 1);
    int count = (int) Math.min(SAMPLE, codes.length());
    for (int i = 0; i < count; i++) {
      frequencies[codes.getByte(i) & 0xFF]++;
    }
    int rarest = 0;
    int least = Integer.MAX_VALUE;
    for (int place = 0; place < length; place++) {
      int total = 0;
      for (int code = 0; code < CODES; code++) {
        total += frequencies[code] * (covered[code] >>> place & 1);
      }
      if (total < least) {
        least = total;
        rarest = place;
      }
    }
    rare = CODES_PER_ANCHOR * least <= count + CODES;
    return rarest;
  }

  /// Whether looking for the anchors is quicker than walking every row.
  boolean areRare() {
    return rare;
  }

  /// Keeps those of `count` anchors, at `origin` plus each of `positions`, whose two neighbours
  /// agree with the needle too. Returns their number.
  int keepLikely(Span codes, int origin, int[] positions, int count) {
    long last = codes.length() - 1;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      long at = (long) origin + positions[i];
      positions[kept] = positions[i];
      kept += at < 2 || at == last ? 1 : agreement(codes.getInt(at - 2));
    }
    return kept;
  }

  /// For four codes, of which the third is an anchor, 1 if they may hold the needle and else 0.
  private int agreement(int four) {
    int anchor = four >>> 16 & 0xFF;
    // After an escape, the second is no code but a byte.
    int unknown = -(((four & 0xFF) + 1) >>> 8);
    int before = anchorStarts[anchor] & (ends[four >>> 8 & 0xFF] | unknown);
    int after = anchorEnds[anchor] & starts[four >>> 24];
    return (-before & -after) >>> 31;
  }
}
