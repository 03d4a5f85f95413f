package dev.eddy.encodings.zstd;

import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;

/// Expands a frame that uses a dictionary, which the library cannot do, by rewriting it as one that
/// does not. The format is RFC 8878's. One thread at a time.
///
/// A dictionary gives a frame three things. Its Huffman tree becomes a leading block of one
/// literal, and its content raw blocks after that. Its FSE tables are written into the first block
/// that would repeat them.
final class DictionaryFrames {
  private static final int FRAME_MAGIC = 0xFD2FB528;
  private static final int DICTIONARY_MAGIC = 0xEC30A437;

  /// No checksum, size or dictionary, and a window of 8 MiB.
  private static final int PLAIN_HEADER = 13 << 11;

  private static final int RAW_BLOCK = 0;
  private static final int RUN_BLOCK = 1;
  private static final int COMPRESSED_BLOCK = 2;
  private static final int MAX_BLOCK_BYTES = 128 * 1024;
  private static final int LONGEST_HUFFMAN_CODE = 11;

  private static final int RUN_TABLE = 1;
  private static final int FSE_TABLE = 2;
  private static final int REPEATED_TABLE = 3;

  private final Zstd zstd;
  private final Workspace w;
  private final Span dictionary;
  private final Span frame;
  private final Span plain;
  private long size;

  /// For literal lengths, offsets and match lengths: the order of a block. Empty in a dictionary of
  /// content alone, as the tree is.
  private Span[] tables = {};

  private Span tree = new Span();
  private Span content;

  private DictionaryFrames(Workspace w, Span dictionary, Span frame) {
    this.w = w;
    this.dictionary = dictionary;
    this.frame = frame;
    zstd = Zstd.of(w);
    content = dictionary;
    long blockHeaders = 3 * (dictionary.length() / MAX_BLOCK_BYTES);
    plain = w.scratch().allocate(dictionary.length() + frame.length() + blockHeaders + 64);
  }

  /// Expands `frame`, which must fill `out` exactly.
  static void decompress(Workspace w, Span dictionary, Span frame, Span out) {
    DictionaryFrames rewriter = new DictionaryFrames(w, dictionary, frame);
    if ((int) dictionary.getLongPadded(0) == DICTIONARY_MAGIC) {
      rewriter.splitDictionary();
    }
    rewriter.decompress(out);
  }

  private void splitDictionary() {
    int first = (int) read(dictionary, 8, 1);
    tree = part(dictionary, 8, 1 + (first < 128 ? first : (first - 126) / 2));
    Span offsets = table(dictionary, 8 + tree.length());
    Span matches = table(dictionary, 8 + tree.length() + offsets.length());
    long at = 8 + tree.length() + offsets.length() + matches.length();
    Span literals = table(dictionary, at);
    tables = new Span[] {literals, offsets, matches};
    at += literals.length();
    if (read(dictionary, at, 4) != 1
        || read(dictionary, at + 4, 4) != 4
        || read(dictionary, at + 8, 4) != 8) {
      throw new UnsupportedException(
          "this release of Eddy cannot read a zstd dictionary that has repeat offsets of its own");
    }
    content = part(dictionary, at + 12, dictionary.length() - at - 12);
  }

  private void decompress(Span out) {
    startFrame();
    long lead = content.length();
    if (tree.length() > 0) {
      putTreeBlock(findCodeLength(), false);
      lead++;
    }
    for (long at = 0; at < content.length(); at += MAX_BLOCK_BYTES) {
      Span block = part(content, at, Math.min(MAX_BLOCK_BYTES, content.length() - at));
      put(RAW_BLOCK << 1 | block.length() << 3, 3);
      put(block);
    }
    putBlocks();
    Span expanded = w.scratch().allocate(lead + out.length());
    zstd.decompress(part(plain, 0, size), expanded);
    out.copyFrom(0, expanded, lead, out.length());
  }

  private void startFrame() {
    size = 0;
    put(FRAME_MAGIC, 4);
    put(PLAIN_HEADER, 2);
  }

  /// A tree's longest code is all zeros. Asking the library for its length saves decoding the tree.
  private int findCodeLength() {
    Span literal = w.scratch().allocate(1);
    for (int bits = LONGEST_HUFFMAN_CODE; ; bits--) {
      try {
        putTreeBlock(bits, true);
        zstd.decompress(part(plain, 0, size), literal);
        return bits;
      } catch (CorruptFileException e) {
        if (bits == 1) {
          throw e;
        }
      } finally {
        startFrame();
      }
    }
  }

  /// A block of one literal, coded as `bits` zeros under the dictionary's tree, and no sequences.
  private void putTreeBlock(int bits, boolean last) {
    int streamBytes = bits / 8 + 1;
    long literalBytes = tree.length() + streamBytes;
    put((last ? 1 : 0) | COMPRESSED_BLOCK << 1 | (3 + literalBytes + 1) << 3, 3);
    put(COMPRESSED_BLOCK | 1 << 4 | literalBytes << 14, 3);
    put(tree);
    put(1L << bits, streamBytes);
    put(0, 1);
  }

  private void putBlocks() {
    Corrupt.unless((int) read(frame, 0, 4) == FRAME_MAGIC, "a zstd frame has no magic number");
    int flags = (int) read(frame, 4, 1);
    int sizeFlag = flags >> 6;
    boolean hasWindow = (flags & 0x20) == 0;
    long at = 5 + (hasWindow ? 1 : 0) + ((1 << (flags & 3)) >> 1);
    at += sizeFlag == 0 && hasWindow ? 0 : 1 << sizeFlag;
    boolean tablesPending = tables.length > 0;
    for (boolean last = false; !last; ) {
      long header = read(frame, at, 3);
      long kind = header >> 1 & 3;
      Span block = part(frame, at + 3, kind == RUN_BLOCK ? 1 : header >> 3);
      long modesAt = tablesPending && kind == COMPRESSED_BLOCK ? modesAt(block) : -1;
      if (modesAt < 0) {
        put(header, 3);
        put(block);
      } else {
        putWithTables(header, block, modesAt);
        tablesPending = false;
      }
      at += 3 + block.length();
      last = (header & 1) != 0;
    }
  }

  /// Where a compressed block says how its three tables are given, or -1 if it has no sequences.
  private static long modesAt(Span block) {
    long header = block.getLongPadded(0);
    int format = (int) header >> 2 & 3;
    long at;
    if ((header & 3) >= COMPRESSED_BLOCK) {
      int sizeBits = Math.max(10, 6 + 4 * format);
      at = (4 + 2 * sizeBits) / 8 + (header >>> (4 + sizeBits) & Mask.lowBits(sizeBits));
    } else {
      int headerBytes = format == 3 ? 3 : format == 1 ? 2 : 1;
      long literals = read(block, 0, headerBytes) >> (headerBytes == 1 ? 3 : 4);
      at = headerBytes + ((header & 3) == RUN_BLOCK ? 1 : literals);
    }
    long count = read(block, at, 1);
    return count == 0 ? -1 : at + (count < 128 ? 1 : count < 255 ? 2 : 3);
  }

  private void putWithTables(long header, Span block, long modesAt) {
    long headerAt = size;
    put(0, 3);
    int modes = (int) read(block, modesAt, 1);
    put(part(block, 0, modesAt + 1));
    long at = modesAt + 1;
    for (int i = 0; i < tables.length; i++) {
      int shift = 6 - 2 * i;
      int mode = modes >> shift & 3;
      if (mode == REPEATED_TABLE) {
        modes ^= (REPEATED_TABLE ^ FSE_TABLE) << shift;
        put(tables[i]);
      } else {
        Span own =
            mode == FSE_TABLE ? table(block, at) : part(block, at, mode == RUN_TABLE ? 1 : 0);
        put(own);
        at += own.length();
      }
    }
    put(part(block, at, block.length() - at));
    plain.setByte(headerAt + 3 + modesAt, (byte) modes);
    long end = size;
    size = headerAt;
    put((header & 7) | (end - headerAt - 3) << 3, 3);
    size = end;
  }

  /// The description of an FSE table at `at`, which ends when its probabilities add up.
  private Span table(Span bytes, long at) {
    long bit = 8 * at + 4;
    for (int left = (32 << (read(bytes, at, 1) & 15)) + 1; left > 1; ) {
      int half = Integer.highestOneBit(left);
      int shortValues = 2 * half - 1 - left;
      int value = bitsAt(bytes, bit) & (2 * half - 1);
      bit += Integer.numberOfTrailingZeros(half);
      if ((value & (half - 1)) < shortValues) {
        value &= half - 1;
      } else {
        value -= value >= half ? shortValues : 0;
        bit++;
      }
      left -= Math.abs(value - 1);
      for (boolean moreZeros = value == 1; moreZeros; bit += 2) {
        moreZeros = (bitsAt(bytes, bit) & 3) == 3;
      }
    }
    return part(bytes, at, (bit + 7) / 8 - at);
  }

  private static int bitsAt(Span bytes, long bit) {
    checkWithin(bytes, bit / 8, 1);
    return (int) Mask.bitsAt(bytes, bit);
  }

  private static long read(Span bytes, long at, int count) {
    checkWithin(bytes, at, count);
    return bytes.getLongPadded(at) & Mask.lowBits(8 * count);
  }

  private static Span part(Span bytes, long at, long length) {
    checkWithin(bytes, at, length);
    return new Span().wrap(bytes, at, length);
  }

  private static void checkWithin(Span bytes, long at, long length) {
    Corrupt.unless(at + length <= bytes.length(), "a zstd frame or dictionary is cut short");
  }

  private void put(long value, int bytes) {
    for (int i = 0; i < bytes; i++) {
      plain.setByte(size++, (byte) (value >>> (8 * i)));
    }
  }

  private void put(Span bytes) {
    plain.copyFrom(size, bytes, 0, bytes.length());
    size += bytes.length();
  }
}
