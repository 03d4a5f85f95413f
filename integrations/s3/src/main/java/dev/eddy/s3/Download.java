package dev.eddy.s3;

import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.store.LocalStore;
import dev.eddy.io.write.sink.Folder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/// Copies objects to a new local folder, which appears whole and on the disk, or not at all.
final class Download {
  private static final int PART_BYTES = 8 << 20;
  private static final int PARTS_IN_FLIGHT = 16;

  private Download() {}

  /// @param files the names below the folder that each object gets
  static void to(Path folder, Map<ObjectVersion, List<String>> files) {
    Path target = folder.toAbsolutePath().normalize();
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw new EddyIoException(
          "cannot pull into " + folder + ": it exists already. Name a new folder");
    }
    Path parent = requireNonNull(target.getParent());
    Path draft = parent.resolve(".eddy-pull-" + UUID.randomUUID());
    try {
      try {
        LocalStore.makeFolder(draft);
        fill(draft, files);
        Files.move(draft, target);
        Folder.sync(parent);
      } finally {
        LocalStore.deleteTree(draft);
      }
    } catch (IOException | UncheckedIOException | InvalidPathException e) {
      throw new EddyIoException("cannot pull into " + folder + ": " + e, e);
    }
  }

  static Path resolve(Path folder, List<String> names) {
    Path file = folder;
    for (String name : names) {
      file = file.resolve(name);
    }
    if (!file.normalize().startsWith(folder.normalize())) {
      throw new EddyIoException(
          "cannot pull " + String.join("/", names) + ", which leads out of its folder");
    }
    return file;
  }

  private static void fill(Path folder, Map<ObjectVersion, List<String>> files) throws IOException {
    Set<Path> parents = new HashSet<>();
    try (Transfers transfers = new Transfers(PARTS_IN_FLIGHT)) {
      for (Map.Entry<ObjectVersion, List<String>> entry : files.entrySet()) {
        ObjectVersion object = entry.getKey();
        Path file = resolve(folder, entry.getValue());
        Path parent = requireNonNull(file.getParent());
        if (parents.add(parent)) {
          LocalStore.makeFolder(parent);
        }
        Files.createFile(file);
        for (long at = 0; at < object.size(); at += PART_BYTES) {
          long begin = at;
          transfers.start(
              () -> copy(object, begin, Math.min(begin + PART_BYTES, object.size()), file));
        }
      }
      transfers.awaitAll();
    }
    for (Path parent : parents) {
      Folder.sync(parent);
    }
  }

  private static void copy(ObjectVersion object, long begin, long end, Path file) {
    try (FileChannel out = FileChannel.open(file, WRITE)) {
      Requests.Receiver receiver =
          (position, part) -> {
            for (ByteBuffer bytes = part.asByteBuffer(); bytes.hasRemaining(); ) {
              out.write(bytes, position + bytes.position());
            }
          };
      object.requests().get(object, begin, end, () -> receiver);
      out.force(false);
    } catch (IOException e) {
      throw new EddyIoException("cannot write " + file + ": " + e.getMessage(), e);
    }
  }
}
