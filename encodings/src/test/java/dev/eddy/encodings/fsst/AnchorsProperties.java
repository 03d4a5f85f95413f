package dev.eddy.encodings.fsst;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.encodings.predicate.Like;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.testkit.arrays.Harness;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/// The table is full and escapes are common, so that an escaped byte also looks like a code.
class AnchorsProperties {
  private static final int SYMBOLS = 255;

  @Property(tries = 200, shrinking = ShrinkingMode.OFF)
  void everyOccurrenceHasALikelyAnchor(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] table = new byte[9 * SYMBOLS];
    for (int code = 0; code < SYMBOLS; code++) {
      table[8 * SYMBOLS + code] = (byte) random.nextInt(1, 9);
      for (int i = 0; i < table[8 * SYMBOLS + code]; i++) {
        table[8 * code + i] = letter(random);
      }
    }
    byte[] codes = new byte[3000];
    StringBuilder text = new StringBuilder();
    List<Integer> codeOfByte = new ArrayList<>();
    for (int at = 0; at < codes.length; at++) {
      int start = at;
      if (at + 1 < codes.length && random.nextInt(4) == 0) {
        codes[at++] = (byte) SymbolTable.ESCAPE;
        codes[at] = letter(random);
        text.append((char) codes[at]);
      } else {
        int code = random.nextInt(SYMBOLS);
        codes[at] = (byte) code;
        text.append(new String(table, 8 * code, table[8 * SYMBOLS + code], US_ASCII));
      }
      while (codeOfByte.size() < text.length()) {
        codeOfByte.add(start);
      }
    }
    int from = random.nextInt(text.length() - 10);
    String needle = text.substring(from, from + random.nextInt(1, 11));

    int[] likely = likelyAnchors(table, codes, needle);

    for (int at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) {
      int first = codeOfByte.get(at);
      int last = codeOfByte.get(at + needle.length() - 1);
      assertThat(IntStream.of(likely).anyMatch(anchor -> anchor >= first && anchor <= last))
          .as("%s at byte %d", needle, at)
          .isTrue();
    }
    assertThat(likely.length).isLessThan(needle.length() < 4 ? codes.length : codes.length / 5);
  }

  private static byte letter(Random random) {
    return (byte) ('a' + random.nextInt(4));
  }

  private static int[] likelyAnchors(byte[] table, byte[] codes, String needle) {
    try (Harness harness = new Harness(Kernels.Mode.SCALAR)) {
      Like like = new Like(harness.memory);
      byte[] pattern = ("%" + needle + "%").getBytes(US_ASCII);
      like.set(harness.span(pattern), 0, pattern.length, -1, false);
      SymbolTable symbols =
          SymbolTable.load(
              harness.workspace.reading(harness.span(table)), table, 0, 8 * SYMBOLS, SYMBOLS);
      Span stored = harness.span(codes);
      Mask chosen = harness.scratch.mask(256);
      Anchors anchors = new Anchors();
      anchors.choose(like, symbols, stored, chosen);
      like.release();
      int[] hits =
          IntStream.range(0, codes.length).filter(at -> chosen.get(codes[at] & 0xFF)).toArray();
      return Arrays.copyOf(hits, anchors.keepLikely(stored, 0, hits, hits.length));
    }
  }
}
