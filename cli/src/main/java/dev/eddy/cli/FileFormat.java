package dev.eddy.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.eddy.error.UnsupportedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The kinds of file that the command reads and writes.
enum FileFormat {
  VORTEX("Vortex", "VTXF", ".vortex", ".vtx"),
  CSV("CSV", "\037\213", ".csv", ".tsv", ".txt", ".tab", ".psv", ".gz"),
  PARQUET("Parquet", "PAR[1E]", ".parquet", ".parq", ".pq"),
  // A stream starts with a marker; or before Arrow 0.15, with the length and root of its schema.
  ARROW(
      "Arrow",
      "ARROW1|FEA1|\377{4}|(?s)...\0[\004\010\014\020\024]\0\0\0",
      ".arrow",
      ".arrows",
      ".feather",
      ".ipc");

  private static final int MAGIC_BYTES = 16;

  final String title;
  private final Pattern magic;
  private final List<String> endings;

  FileFormat(String title, String magic, String... endings) {
    this.title = title;
    this.magic = Pattern.compile(magic);
    this.endings = List.of(endings);
  }

  static boolean endsWith(Path file, String ending) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(ending);
  }

  static @Nullable FileFormat byName(Path file) {
    for (FileFormat format : values()) {
      for (String ending : format.endings) {
        if (endsWith(file, ending)) {
          return format;
        }
      }
    }
    return null;
  }

  /// Whether a file that was found in a folder is part of its table. Hive and Trino give their
  /// files names with no ending.
  static boolean isData(Path file) throws IOException {
    if (!String.valueOf(file.getFileName()).contains(".")) {
      FileFormat format = Files.isRegularFile(file) ? byContent(start(file)) : null;
      return format != null && format != CSV;
    }
    return endsWith(file, ".gz")
        ? byName(withoutLastEnding(file)) != null
        : byName(file) != null || (byName(withoutLastEnding(file)) == PARQUET && isCodec(file));
  }

  /// pandas' manual names a compressed file `df.parquet.gzip`.
  private static boolean isCodec(Path file) {
    return Stream.of(".gzip", ".snappy", ".zstd", ".lz4").anyMatch(name -> endsWith(file, name));
  }

  private static Path withoutLastEnding(Path file) {
    return Path.of(file.toString().replaceFirst("\\.[^./]*$", ""));
  }

  /// Goes by the first bytes if they cannot be text, and otherwise by the name.
  static FileFormat ofInput(Path file) throws IOException {
    if (!Files.isRegularFile(file) && Files.exists(file)) {
      String kind = Files.isDirectory(file) ? "is a folder" : "is a pipe or a device";
      throw new FileSystemException(file.toString(), null, kind + ", and a file is needed");
    }
    String start = start(file);
    FileFormat named = byName(file);
    FileFormat found = byContent(start);
    boolean isBinary = start.chars().anyMatch(c -> c < '\t');
    FileFormat format =
        named == null || (found != null && found != CSV && isBinary) ? found : named;
    if (format == null) {
      throw new UnsupportedException(
          file
              + (start.isEmpty() ? " is empty" : " is not a Vortex file, nor Parquet or Arrow")
              + ". Text is read as CSV if its name ends in .csv, .tsv or .txt");
    }
    return format;
  }

  private static String start(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(MAGIC_BYTES), ISO_8859_1);
    }
  }

  private static @Nullable FileFormat byContent(String start) {
    for (FileFormat format : values()) {
      if (format.magic.matcher(start).lookingAt()) {
        return format;
      }
    }
    return null;
  }

  static FileFormat ofOutput(Path file) {
    FileFormat format = byName(file);
    if (format == null || format == PARQUET || (endsWith(file, ".gz") && !isGzippedText(file))) {
      throw new UsageException(
          "cannot write "
              + file
              + ": the last file is the output, and its name must end in .vortex, .arrow, .csv,"
              + " .tsv, .csv.gz or .tsv.gz");
    }
    return format;
  }

  private static boolean isGzippedText(Path file) {
    return byName(withoutLastEnding(file)) == CSV;
  }

  /// Refuses a file that is named for another format, in words that say what to do with it.
  static void requireVortex(Path file, String command) throws IOException {
    FileFormat format = ofInput(file);
    if (format != VORTEX && Files.exists(file)) {
      throw new UnsupportedException(
          file
              + " is "
              + format.title
              + ", not a Vortex file. To "
              + command
              + " it, first make one with 'eddy convert'");
    }
  }
}
