package dev.eddy.fuzz.campaign;

import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.io.layout.FlatLayout;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.model.Segments;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/// Damages copies of one file, where the damage will be read: in its metadata, in the descriptions
/// of its arrays, and in their buffers.
final class Mutator {
  private static final List<Long> EDGES =
      List.of(
          0L,
          1L,
          -1L,
          0x7FL,
          0x80L,
          0x400L,
          0x7FFFL,
          1L << 20,
          1L << 31,
          (1L << 31) - 1,
          1L << 32,
          1L << 60,
          Long.MAX_VALUE,
          Long.MIN_VALUE);

  /// @param column the one whose bytes lie there, or null if that is not known
  private record Region(int from, int to, String column) {}

  /// @param edits where the damage is, and of what kind
  record Mutant(byte[] bytes, String column, List<String> edits) {
    boolean hasMark() {
      return new String(bytes, bytes.length - 16, 8, StandardCharsets.US_ASCII).equals("EDDYSUMS");
    }
  }

  private final byte[] sound;
  private final List<Region> buffers = new ArrayList<>();
  private final List<Region> descriptions = new ArrayList<>();
  private int metadataStart;

  /// Leaves the segments of columns other than `columns` alone.
  Mutator(byte[] sound, List<String> columns) {
    this.sound = sound;
    try (Eddy eddy = Eddy.builder().simd(false).build()) {
      Segments.forEach(Internals.file(eddy.open(MemorySegment.ofArray(sound))), this::addRegions);
    }
    buffers.removeIf(region -> region.column() != null && !columns.contains(region.column()));
    descriptions.removeIf(region -> region.column() != null && !columns.contains(region.column()));
  }

  private void addRegions(FlatLayout flat, String column) {
    int from = (int) flat.segment().position();
    int to = from + flat.segment().length();
    int size = ByteBuffer.wrap(sound).order(ByteOrder.LITTLE_ENDIAN).getInt(to - 4);
    int tree = Math.clamp(to - 4L - size, from, to - 4);
    buffers.add(new Region(from, Math.max(tree, from + 1), column));
    descriptions.add(new Region(tree, to, column));
    metadataStart = Math.max(metadataStart, to);
  }

  Mutant next(Random random) {
    int place = random.nextInt(10);
    Region region =
        place < 3 || buffers.isEmpty()
            ? new Region(metadataStart, sound.length, null)
            : Values.pick(place < 7 ? descriptions : buffers, random);
    byte[] bytes = sound.clone();
    List<String> edits = new ArrayList<>();
    while (Arrays.equals(bytes, sound) || (edits.size() < 6 && random.nextInt(3) == 0)) {
      int at = random.nextInt(region.from(), region.to());
      // Most zeros are padding.
      for (int again = random.nextInt(6); again > 0 && bytes[at] == 0; again--) {
        at = random.nextInt(region.from(), region.to());
      }
      edits.add(edit(bytes, at, region, random) + " at " + at);
    }
    if (random.nextInt(100) == 0) {
      // The end of the file stays, or nothing would be read.
      int from = random.nextInt(bytes.length);
      int to = Math.min(bytes.length, from + 1 + random.nextInt(random.nextBoolean() ? 16 : 9999));
      System.arraycopy(bytes, to, bytes, from, bytes.length - to);
      bytes = Arrays.copyOf(bytes, bytes.length - (to - from));
      edits.add("cut " + from + " to " + to);
    }
    return new Mutant(bytes, region.column(), edits);
  }

  private static String edit(byte[] bytes, int at, Region region, Random random) {
    int room = region.to() - at;
    switch (random.nextInt(10)) {
      case 0, 1 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
      case 2, 3 ->
          bytes[at] +=
              (byte)
                  (Values.pick(List.of(1, 1, 2, 4, 8), random) * (random.nextBoolean() ? 1 : -1));
      case 4 -> bytes[at] = (byte) random.nextInt(random.nextBoolean() ? 16 : 256);
      case 5 -> {
        int from = random.nextInt(region.from(), region.to());
        int length = Math.min(Math.min(room, region.to() - from), 1 << random.nextInt(6));
        System.arraycopy(bytes, from, bytes, at, length);
        return length + " bytes from " + from;
      }
      case 6 -> {
        // A varint swallows the bytes after it, and the fields that they held.
        int length = Math.min(room, random.nextInt(2, 11));
        Arrays.fill(bytes, at, at + length - 1, (byte) 0xFF);
        bytes[at + length - 1] = (byte) random.nextInt(8);
        return "a varint of " + length + " bytes";
      }
      default -> {
        long edge = Values.pick(EDGES, random);
        int width = Math.min(room, 1 << random.nextInt(4));
        for (int i = 0; i < width; i++) {
          bytes[at + i] = (byte) (edge >> (8 * i));
        }
        return width + " bytes of " + edge;
      }
    }
    return "byte " + bytes[at];
  }
}
