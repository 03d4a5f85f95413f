package dev.eddy.csv;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyException;
import dev.eddy.error.EddyIoException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/// A file of text, perhaps gzipped, that can be read any number of times. Holds nothing open.
final class TextFile {
  private static final int BUFFER_BYTES = 1 << 16;

  private final Path path;
  private final Options options;
  private final BasicFileAttributes attributes;
  private final Charset encoding;

  TextFile(Path path, Options options, List<String> notes) {
    this.path = path;
    this.options = options;
    attributes = attributes(path);
    if (!attributes.isRegularFile()) {
      throw new EddyIoException(
          path + " is not a regular file, which CSV must be to be read twice");
    }
    if (options.encoding() != null) {
      encoding = options.encoding();
      return;
    }
    try (InputStream bytes = bytes(path, _ -> {})) {
      encoding = Encodings.detect(path, bytes, options, notes);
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

  /// Throws if the file is not as it was when its types were found.
  void requireUnchanged() {
    BasicFileAttributes now = attributes(path);
    if (now.size() != size() || !now.lastModifiedTime().equals(attributes.lastModifiedTime())) {
      throw new EddyIoException(path + " changed while it was being read");
    }
  }

  /// The text after any byte-order mark. The caller closes it.
  Reader reader(LongConsumer bytesRead) {
    try {
      Reader text =
          new BufferedReader(new InputStreamReader(bytes(path, bytesRead), encoding.newDecoder()));
      try {
        text.mark(1);
        if (text.read() != '\ufeff') {
          text.reset();
        }
        return text;
      } catch (IOException | RuntimeException e) {
        text.close();
        throw e;
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static InputStream bytes(Path path, LongConsumer bytesRead) throws IOException {
    InputStream stored =
        new BufferedInputStream(new Counted(Files.newInputStream(path), bytesRead), BUFFER_BYTES);
    try {
      stored.mark(2);
      boolean gzipped = stored.read() == 0x1f && stored.read() == 0x8b;
      stored.reset();
      return gzipped ? new GZIPInputStream(stored, BUFFER_BYTES) : stored;
    } catch (IOException | RuntimeException e) {
      stored.close();
      throw e;
    }
  }

  EddyException failure(IOException cause) {
    if (!(cause instanceof CharacterCodingException)) {
      return failure(path, cause);
    }
    try (InputStream bytes = bytes(path, _ -> {})) {
      return new CorruptFileException(
          "%s: the text is not valid %s. Name its encoding, as in %s."
              .formatted(
                  Sighting.place(path, Encodings.firstBadLine(bytes, encoding)),
                  encoding,
                  options.spell(Option.ENCODING, "ISO-8859-1")),
          cause);
    } catch (IOException e) {
      return failure(path, e);
    }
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
