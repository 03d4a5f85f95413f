package dev.eddy.cli;

import static dev.eddy.cli.FileFormat.CSV;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.source.FileStamp;
import dev.eddy.table.files.DistinctFiles;
import dev.eddy.table.files.Folders;
import dev.eddy.table.files.ListedFile;
import dev.eddy.table.files.Listing;
import dev.eddy.table.live.LiveFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/// The files that a command's arguments stand for: once each, and all of one format. Arguments keep
/// their order, and the files of a folder or a glob come in path order.
///
/// @param files none if they are `remote`
record InputFiles(FileFormat format, List<ListedFile> files, @Nullable RemoteTable remote) {
  private InputFiles(FileFormat format, List<ListedFile> files) {
    this(format, files, null);
  }

  /// One URL of Vortex files is read in place, unless its columns must be converted.
  static InputFiles of(List<String> arguments, InputOptions options, Remotes remotes)
      throws IOException {
    if (arguments.size() == 1
        && Remotes.isUrl(arguments.getFirst())
        && options.typesByColumn().isEmpty()) {
      RemoteTable remote = remotes.inPlace(arguments.getFirst());
      if (remote != null) {
        return new InputFiles(FileFormat.VORTEX, List.of(), remote);
      }
    }
    List<String> local = new ArrayList<>();
    for (String argument : arguments) {
      local.add(Remotes.isUrl(argument) ? remotes.copy(argument).toString() : argument);
    }
    return of(local);
  }

  private static InputFiles of(List<String> arguments) throws IOException {
    if (arguments.size() == 1 && LiveFiles.isLive(Path.of(arguments.getFirst()))) {
      Path folder = Path.of(arguments.getFirst());
      return new InputFiles(
          FileFormat.VORTEX,
          List.of(
              new ListedFile(folder, FileStamp.of(folder.resolve(LiveFiles.MANIFEST)), Map.of())));
    }
    List<Path> paths = new ArrayList<>();
    for (String argument : arguments) {
      // One that is no file's name may be a glob, which the shell was told to leave alone.
      boolean isGlob = Listing.hasWildcards(argument) && !new File(argument).exists();
      for (Path path : isGlob ? glob(argument) : List.of(Path.of(argument))) {
        paths.addAll(Files.isDirectory(path) ? dataBelow(path) : List.of(path));
      }
    }
    if (paths.isEmpty()) {
      throw new EddyIoException(
          "cannot open %s: it holds no file of Vortex, CSV, Parquet or Arrow"
              .formatted(String.join(", ", arguments)));
    }
    FileFormat format = FileFormat.ofInput(paths.getFirst());
    for (Path path : paths) {
      FileFormat other = FileFormat.ofInput(path);
      if (other != format) {
        throw new UsageException(
            "the inputs must be of one format, but %s is %s and %s is %s"
                .formatted(paths.getFirst(), format.title, path, other.title));
      }
    }
    List<ListedFile> files = DistinctFiles.of(paths);
    // Spark and Hive write an empty CSV file for a task that had no rows.
    List<ListedFile> filled = files.stream().filter(file -> file.stamp().size() > 0).toList();
    return new InputFiles(format, format == CSV && !filled.isEmpty() ? filled : files);
  }

  private static List<Path> glob(String pattern) {
    try {
      return Listing.glob(pattern);
    } catch (PatternSyntaxException e) {
      throw new UsageException(pattern + " is neither a file nor a glob: " + e.getDescription());
    }
  }

  /// A folder's Vortex files, as the library lists them; or if it has none, its other data.
  private static List<Path> dataBelow(Path folder) throws IOException {
    List<Path> vortex = Listing.below(folder, Listing::isVortex);
    if (!vortex.isEmpty()) {
      return vortex;
    }
    List<Path> data = new ArrayList<>();
    List<Path> plainText = new ArrayList<>();
    for (Path file : Listing.below(folder, InputFiles::mayBeData)) {
      if (FileFormat.isData(file)) {
        (FileFormat.endsWith(file, ".txt") ? plainText : data).add(file);
      }
    }
    if (!data.isEmpty() && !plainText.isEmpty() && FileFormat.ofInput(data.getFirst()) == CSV) {
      throw new UsageException(
          "cannot tell whether %s is part of the table, beside %s. Name the files with a glob, such as '%s'"
              .formatted(plainText.getFirst(), data.getFirst(), folder.resolve("**/*.csv")));
    }
    return data.isEmpty() ? plainText : data;
  }

  private static boolean mayBeData(Path file) {
    return !String.valueOf(file.getFileName()).matches("(?i)(readme|licen[cs]e|notice)\\.txt");
  }

  /// Whether it is the folder of a live table, which stands as its one file.
  boolean isLive() {
    return remote == null && LiveFiles.isLive(files.getFirst().path());
  }

  List<Path> paths() {
    return files.stream().map(ListedFile::path).toList();
  }

  long byteSize() {
    if (remote != null) {
      return remote.byteSize().getAsLong();
    }
    if (isLive()) {
      File[] stored = files.getFirst().path().toFile().listFiles();
      return stored == null ? 0 : Arrays.stream(stored).mapToLong(File::length).sum();
    }
    return files.stream().mapToLong(file -> file.stamp().size()).sum();
  }

  /// Whether some file lies under a folder with this key.
  boolean hasFolderKey(String key) {
    return files.stream().anyMatch(file -> file.folders().containsKey(key));
  }

  /// Whether every file lies under the same keys and values as `other`.
  boolean sharesFoldersWith(Path other) {
    return remote == null
        && files.stream().map(ListedFile::folders).allMatch(Folders.of(other)::equals);
  }

  boolean isPartitioned() {
    return files.stream().anyMatch(file -> !file.folders().isEmpty());
  }
}
