package dev.eddy.encodings.pco;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.memory.Span;
import dev.eddy.memory.vector.Scratch;
import java.util.Arrays;

/// One of a page's streams of unsigned integers. Each is the lower end of a bin, which four
/// interleaved tANS decoders choose, plus an offset of as many bits as that bin says.
///
/// The values are held as longs, whose bits above [#bits] mean nothing.
final class Latents {
  static final int BATCH = 256;

  private static final int MAX_TABLE_LOG = 14;
  private static final int LANES = 4;

  /// How far past its start [#readBatch] may read, before it finds a page cut short.
  static final int MAX_BATCH_BYTES = BATCH * (MAX_TABLE_LOG + Long.SIZE) / 8 + 32;

  /// A state's entry is its bin's lower end, then a word with the fields below.
  private static final int ENTRY_BYTES = 16;

  private static final int OFFSET_BITS_SHIFT = 8;
  private static final int NEXT_STATE_SHIFT = 16;

  /// An unaligned word holds this many bits, wherever they start.
  private static final int BITS_PER_LOAD = 57;

  private final int[] states = new int[LANES];
  private final byte[] offsetBits = new byte[BATCH];
  private Span table = new Span();
  private Span values = table;
  private int bits;
  private int tableLog;
  private int binCount;
  private int widestOffset;
  private int filled;
  private int count;

  int bits() {
    return bits;
  }

  Span values() {
    return values;
  }

  /// Reads this stream's part of a chunk's description, and builds the decoding table.
  void readBins(Bits in, int bits, Scratch scratch) {
    this.bits = bits;
    tableLog = in.readInt(4);
    binCount = in.readInt(15);
    Corrupt.unless(tableLog <= MAX_TABLE_LOG, "a pco table is too large");
    int size = 1 << tableLog;
    Corrupt.unless(binCount <= size, "a pco table has more bins than states");
    table = scratch.allocate((long) ENTRY_BYTES * size);
    Span counters = scratch.allocate(4L * binCount);
    int stride = (3 * size / 5) | 1;
    int dealt = 0;
    widestOffset = 0;
    for (int bin = 0; bin < binCount; bin++) {
      int weight = in.readInt(tableLog) + 1;
      long lower = in.read(bits);
      int width = in.readInt(Integer.numberOfTrailingZeros(bits) + 1);
      Corrupt.unless(width <= bits, "a pco bin is wider than its type");
      Corrupt.unless(weight <= size - dealt, "the weights of pco bins exceed their table");
      widestOffset = Math.max(widestOffset, width);
      counters.setInt(4L * bin, weight);
      for (int last = dealt + weight; dealt < last; dealt++) {
        long entry = (long) ENTRY_BYTES * ((stride * dealt) & (size - 1));
        table.setLong(entry, lower);
        table.setInt(entry + 8, width << OFFSET_BITS_SHIFT);
        table.setInt(entry + 12, bin);
      }
    }
    if (binCount > 0) {
      Corrupt.unless(dealt == size, "the weights of pco bins do not fill their table");
      linkStates(counters);
    }
  }

  /// Gives each state the bits that it reads, and the state that they are added to.
  private void linkStates(Span counters) {
    for (long entry = 0; entry < table.length(); entry += ENTRY_BYTES) {
      long counter = 4L * table.getInt(entry + 12);
      int x = counters.getInt(counter);
      counters.setInt(counter, x + 1);
      int read = tableLog - (31 - Integer.numberOfLeadingZeros(x));
      int next = (x << read) - (1 << tableLog);
      table.setInt(entry + 8, table.getInt(entry + 8) | read | next << NEXT_STATE_SHIFT);
    }
  }

  /// Reads this stream's part of a page's header: the first `seeds` of its `count` values, which a
  /// delta encoding starts from, and the decoders' states.
  void startPage(Bits in, int seeds, int count, Scratch scratch) {
    this.count = count;
    Corrupt.unless(binCount > 0 || count <= seeds, "a pco page has values but no bins");
    values = scratch.allocate(8L * Math.max(seeds, count));
    for (filled = 0; filled < seeds; filled++) {
      values.setLong(8L * filled, in.read(bits));
    }
    for (int lane = 0; lane < LANES; lane++) {
      states[lane] = in.readInt(tableLog);
    }
  }

  /// Reads the next batch, if any is left. The bytes must go on for [#MAX_BATCH_BYTES] past the end
  /// of the page.
  void readBatch(Bits in) {
    int n = Math.min(BATCH, count - filled);
    if (n <= 0) {
      return;
    }
    long position = in.position();
    if (tableLog == 0) {
      values.fill(8L * filled, 8L * n, table.getLong(0));
      Arrays.fill(offsetBits, (byte) widestOffset);
    } else {
      position = chooseBins(in.bytes(), position, n);
    }
    if (widestOffset > BITS_PER_LOAD) {
      in.moveTo(position);
      addWideOffsets(in, n);
    } else {
      in.moveTo(widestOffset == 0 ? position : addOffsets(in.bytes(), position, n));
    }
    filled += n;
  }

  private long chooseBins(Span bytes, long start, int n) {
    Span table = this.table;
    Span values = this.values;
    long out = 8L * filled;
    long position = start;
    // The four decoders take turns, so their states rotate through these variables.
    int state = states[0];
    int second = states[1];
    int third = states[2];
    int fourth = states[3];
    for (int i = 0; i < n; i++) {
      long entry = (long) ENTRY_BYTES * state;
      int fields = table.getInt(entry + 8);
      values.setLong(out + 8L * i, table.getLong(entry));
      offsetBits[i] = (byte) (fields >>> OFFSET_BITS_SHIFT);
      int read = fields & 0xFF;
      int step = (bytes.getInt(position >>> 3) >>> (position & 7)) & ~(-1 << read);
      position += read;
      state = second;
      second = third;
      third = fourth;
      fourth = (fields >>> NEXT_STATE_SHIFT) + step;
    }
    states[0] = state;
    states[1] = second;
    states[2] = third;
    states[3] = fourth;
    return position;
  }

  private long addOffsets(Span bytes, long start, int n) {
    Span values = this.values;
    long out = 8L * filled;
    long position = start;
    for (int i = 0; i < n; i++) {
      int width = offsetBits[i];
      long offset = (bytes.getLong(position >>> 3) >>> (position & 7)) & ~(-1L << width);
      values.setLong(out + 8L * i, values.getLong(out + 8L * i) + offset);
      position += width;
    }
    return position;
  }

  private void addWideOffsets(Bits in, int n) {
    for (int i = 0; i < n; i++) {
      long at = 8L * (filled + i);
      values.setLong(at, values.getLong(at) + in.read(offsetBits[i]));
    }
  }
}
