package dev.eddy.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.UnsupportedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Finds the encoding of a text: by its byte-order mark or, failing that, from all of its bytes.
final class Encodings {
  private static final int BLOCK = 1 << 16;
  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  /// How other files start that are often given the name of a CSV file.
  private static final Map<String, String> IMPOSTORS =
      Map.of(
          "PK\3\4", "a workbook or a zip archive",
          "\u00d0\u00cf\u0011\u00e0", "a workbook",
          "PAR1\u0015", "a Parquet file",
          "ARROW1\0", "an Arrow file",
          "(\u00b5/\u00fd", "compressed with zstd",
          "\u00fd7zXZ", "compressed with xz");

  /// The bytes before the current one that were not ASCII, while they may be one UTF-8 character.
  private int pending;

  private int sequenceLength;
  private int run;
  private long line = 1;
  private boolean afterReturn;
  private long validSequences;
  private long strayBytes;
  private long firstStrayLine;
  private long highBytes;
  private long highBytesInRuns;
  private long controls;

  private Encodings() {}

  static Charset detect(Path file, InputStream bytes, Options options, List<String> notes)
      throws IOException {
    byte[] block = new byte[BLOCK];
    int length = bytes.readNBytes(block, 0, BLOCK);
    Charset marked = fromStart(file, new String(block, 0, Math.min(length, 1024), ISO_8859_1));
    if (marked != null) {
      return marked;
    }
    Encodings tally = new Encodings();
    tally.add(block, length);
    if (tally.controls > 4 + length / 16) {
      throw new CorruptFileException(file + " is not text");
    }
    while ((length = bytes.readNBytes(block, 0, BLOCK)) > 0) {
      tally.add(block, length);
    }
    return tally.verdict(file, options, notes);
  }

  private static @Nullable Charset fromStart(Path file, String start) {
    IMPOSTORS.forEach((magic, kind) -> {
      if (start.startsWith(magic)) {
        throw new UnsupportedException(file + " is " + kind + ", and not CSV text");
      }
    });
    if (start.startsWith("\u00ef\u00bb\u00bf")) {
      return UTF_8;
    } else if (start.startsWith("\u00ff\u00fe")) {
      return start.startsWith("\0\0", 2) ? UTF_32LE : UTF_16LE;
    } else if (start.startsWith("\u00fe\u00ff")) {
      return UTF_16BE;
    } else if (start.startsWith("\0\0\u00fe\u00ff")) {
      return UTF_32BE;
    }
    // Without a mark, UTF-16 shows by the zero half of each ASCII character.
    int[] zeros = new int[2];
    for (int i = 0; i < start.length(); i++) {
      zeros[i & 1] += start.charAt(i) == 0 ? 1 : 0;
    }
    int most = Math.max(zeros[0], zeros[1]);
    boolean wide = most > 1 + start.length() / 8 && most > 8 * Math.min(zeros[0], zeros[1]);
    return !wide ? null : zeros[0] == most ? UTF_16BE : UTF_16LE;
  }

  private void add(byte[] block, int length) {
    for (int i = 0; i < length; i++) {
      int b = block[i];
      if (b < 0) {
        addHigh(b & 0xff);
      } else if (b < ' ' || run > 0 || afterReturn) {
        endRun();
        line += b == '\r' || (b == '\n' && !afterReturn) ? 1 : 0;
        controls += b < '\t' || (b > '\r' && b < 0x1b) ? 1 : 0;
        afterReturn = b == '\r';
      }
    }
  }

  private void addHigh(int b) {
    run++;
    afterReturn = false;
    if (b < 0xc0 && pending > 0) {
      if (++pending == sequenceLength) {
        validSequences++;
        pending = 0;
      }
      return;
    }
    stray(pending);
    sequenceLength = b < 0xc2 || b > 0xf4 ? 0 : b < 0xe0 ? 2 : b < 0xf0 ? 3 : 4;
    pending = Math.min(sequenceLength, 1);
    stray(1 - pending);
  }

  private void endRun() {
    stray(pending);
    pending = 0;
    highBytes += run;
    highBytesInRuns += run > 2 ? run : 0;
    run = 0;
  }

  private void stray(int count) {
    if (count > 0 && strayBytes == 0) {
      firstStrayLine = line;
    }
    strayBytes += count;
  }

  private Charset verdict(Path file, Options options, List<String> notes) {
    endRun();
    if (strayBytes == 0) {
      return UTF_8;
    }
    String place = Sighting.place(file, firstStrayLine);
    // Western languages seldom put three accented letters in a row; other scripts always do.
    if (validSequences > 0 || highBytesInRuns * 2 > highBytes) {
      throw new BadQueryException(
          "%s: the text is neither UTF-8 throughout nor Windows-1252. Name its encoding, as in %s."
              .formatted(place, options.spell(Option.ENCODING, "windows-1251")));
    }
    notes.add(
        "%s: the text is not UTF-8, and is read as Windows-1252. If its accents are wrong, name its encoding, as in %s."
            .formatted(place, options.spell(Option.ENCODING, "windows-1250")));
    return WINDOWS_1252;
  }

  /// The line that holds the first bytes that `encoding` does not allow.
  static long firstBadLine(InputStream bytes, Charset encoding) throws IOException {
    CharsetDecoder decoder = encoding.newDecoder();
    ByteBuffer in = ByteBuffer.allocate(BLOCK);
    CharBuffer out = CharBuffer.allocate(BLOCK * 2);
    long line = 1;
    char previous = 0;
    for (int count; (count = bytes.read(in.array(), in.position(), in.remaining())) > 0; ) {
      CoderResult result = decoder.decode(in.position(in.position() + count).flip(), out, false);
      for (out.flip(); out.hasRemaining(); ) {
        char c = out.get();
        line += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
        previous = c;
      }
      if (result.isError()) {
        break;
      }
      in.compact();
      out.clear();
    }
    return line;
  }
}
