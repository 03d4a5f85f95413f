package dev.eddy.csv;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyException;
import dev.eddy.error.EddyIoException;
import dev.eddy.error.UnsupportedException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/// A file of text, perhaps gzipped, that can be read any number of times. Holds nothing open.
final class TextFile {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int MAGIC_BYTES = 8;

  /// How other files start that are often given the name of a CSV file.
  private static final Map<String, String> IMPOSTORS =
      Map.of(
          "PK\3\4", "a workbook or a zip archive",
          "\u00d0\u00cf\u0011\u00e0", "a workbook",
          "PAR1\u0015", "a Parquet file",
          "ARROW1\0", "an Arrow file",
          "(\u00b5/\u00fd", "compressed with zstd",
          "\u00fd7zXZ", "compressed with xz");

  private final Path path;
  private final Options options;
  private final BasicFileAttributes attributes;
  private boolean gzipped;
  private boolean unreadable;
  private boolean holdsReplacements;

  TextFile(Path path, Options options) {
    this.path = path;
    this.options = options;
    attributes = attributes(path);
    if (!attributes.isRegularFile()) {
      throw new EddyIoException(
          path + " is not a regular file, which CSV must be to be read twice");
    }
    try (InputStream bytes = bytes(_ -> {})) {
      String start = new String(bytes.readNBytes(MAGIC_BYTES), StandardCharsets.ISO_8859_1);
      IMPOSTORS.forEach((magic, kind) -> {
        if (start.startsWith(magic)) {
          throw new UnsupportedException(path + " is " + kind + ", and not CSV text");
        }
      });
    } catch (IOException e) {
      throw failure(path, e);
    }
  }

  static BasicFileAttributes attributes(Path path) {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class);
    } catch (IOException e) {
      throw failure(path, e);
    }
  }

  Path path() {
    return path;
  }

  long size() {
    return attributes.size();
  }

  /// A bound on the characters of any one cell.
  long mostChars() {
    return gzipped
        ? Row.MAX_CHARS
        : (long)
            Math.ceil(
                size() * (double) Math.max(1, options.encoding().newDecoder().maxCharsPerByte()));
  }

  /// Throws if the file is not as it was when its types were found.
  void requireUnchanged() {
    BasicFileAttributes now = attributes(path);
    if (now.size() != size() || !now.lastModifiedTime().equals(attributes.lastModifiedTime())) {
      throw new EddyIoException(path + " changed while it was being read");
    }
  }

  /// The bytes, unzipped. The caller closes them.
  InputStream bytes(LongConsumer bytesRead) throws IOException {
    InputStream stored =
        new BufferedInputStream(new Counted(Files.newInputStream(path), bytesRead), BUFFER_BYTES);
    try {
      stored.mark(2);
      gzipped = stored.read() == 0x1f && stored.read() == 0x8b;
      stored.reset();
      return gzipped ? new GZIPInputStream(stored, BUFFER_BYTES) : stored;
    } catch (IOException | RuntimeException e) {
      stored.close();
      throw e;
    }
  }

  /// Whether the file has failed in a way that no dialect mends.
  boolean isUnreadable() {
    return unreadable;
  }

  EddyException failure(IOException cause) {
    unreadable = true;
    return failure(path, cause);
  }

  /// Throws unless the U+FFFD in the row on `line` is one that the file spells out. FastCSV puts
  /// that character for bytes that do not decode, and cannot be asked to fail.
  void requireDecoded(long line) {
    if (holdsReplacements) {
      return;
    }
    CharsetDecoder decoder = options.encoding().newDecoder();
    ByteBuffer in = ByteBuffer.allocate(BUFFER_BYTES);
    CharBuffer out = CharBuffer.allocate(2 * BUFFER_BYTES);
    long lines = 1;
    char previous = 0;
    try (InputStream bytes = bytes(_ -> {})) {
      for (int count = 0; count >= 0; in.compact(), out.clear()) {
        count = bytes.read(in.array(), in.position(), in.remaining());
        in.limit(in.position() + Math.max(count, 0)).rewind();
        CoderResult result = decoder.decode(in, out, count < 0);
        for (out.flip(); out.hasRemaining(); ) {
          char c = out.get();
          lines += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
          holdsReplacements |= c == '\ufffd';
          previous = c;
        }
        if (result.isError()) {
          throw notDecoded(Math.max(line, lines), "windows-1252");
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
    if (!holdsReplacements) {
      throw notDecoded(line, "windows-1252");
    }
  }

  BadQueryException notDecoded(long line, String example) {
    unreadable = true;
    return new BadQueryException(
        "%s: the text is not valid %s. Name its encoding, as in %s."
            .formatted(
                Sighting.place(path, line),
                options.encoding(),
                options.spell(Option.ENCODING, example)));
  }

  private static EddyException failure(Path path, IOException cause) {
    return switch (cause) {
      case ZipException _, EOFException _ ->
          new CorruptFileException(path + ": the gzip data is damaged or cut short", cause);
      case NoSuchFileException _ -> new EddyIoException(path + ": no such file", cause);
      case AccessDeniedException _ -> new EddyIoException(path + ": permission denied", cause);
      default -> new EddyIoException("cannot read " + path + ": " + cause.getMessage(), cause);
    };
  }

  /// Reports the position after each bulk read, which is all that a buffer above it makes.
  private static final class Counted extends FilterInputStream {
    private final LongConsumer listener;
    private long position;

    Counted(InputStream in, LongConsumer listener) {
      super(in);
      this.listener = listener;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = in.read(target, offset, length);
      position += Math.max(count, 0);
      listener.accept(position);
      return count;
    }
  }
}
