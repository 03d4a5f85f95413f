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
import org.jspecify.annotations.Nullable;

/// The kinds of file that the command reads and writes.
enum FileFormat {
  VORTEX("Vortex", "VTXF", ".vortex", ".vtx"),
  CSV("CSV", "\037\213", ".csv", ".tsv", ".txt", ".tab", ".psv", ".gz"),
  PARQUET("Parquet", "PAR1", ".parquet", ".parq", ".pq"),
  ARROW("Arrow", "ARROW1", ".arrow", ".arrows", ".feather", ".ipc");

  private static final int MAGIC_BYTES = 8;

  final String title;
  private final String magic;
  private final List<String> endings;

  FileFormat(String title, String magic, String... endings) {
    this.title = title;
    this.magic = magic;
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

  /// Goes by the name, or failing that by the first bytes.
  static FileFormat ofInput(Path file) throws IOException {
    if (!Files.isRegularFile(file) && Files.exists(file)) {
      String kind = Files.isDirectory(file) ? "is a folder" : "is a pipe or a device";
      throw new FileSystemException(file.toString(), null, kind + ", and a file is needed");
    }
    FileFormat named = byName(file);
    if (named != null) {
      return named;
    }
    String start;
    try (InputStream in = Files.newInputStream(file)) {
      start = new String(in.readNBytes(MAGIC_BYTES), ISO_8859_1);
    }
    for (FileFormat format : values()) {
      if (start.startsWith(format.magic)) {
        return format;
      }
    }
    throw new UnsupportedException(
        file
            + (start.isEmpty() ? " is empty" : " is not a Vortex file, nor Parquet or Arrow")
            + ". Text is read as CSV if its name ends in .csv, .tsv or .txt");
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
    return byName(Path.of(file.toString().replaceFirst("...$", ""))) == CSV;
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
