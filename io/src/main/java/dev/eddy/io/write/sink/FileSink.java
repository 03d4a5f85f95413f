package dev.eddy.io.write.sink;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSink;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/// Writes a hidden file beside the target, and renames it over the target once it is on the disk.
public final class FileSink implements ByteSink {
  /// Leaves room for the rest of the hidden name in the 255 bytes that file systems allow.
  private static final int MAX_NAME_POINTS = 48;

  private static final int MAX_LINKS = 40;

  private final String name;
  private final Path target;
  private final Path partial;
  private final FileChannel channel;

  private FileSink(Path path) throws IOException {
    name = path.toString();
    boolean replaces = Files.exists(path);
    if (replaces && !Files.isRegularFile(path)) {
      throw new IOException("it is not a regular file");
    }
    // A link stays a link, to the new file.
    target = replaces ? path.toRealPath() : endOfLinks(path.toAbsolutePath());
    String base = target.getFileName().toString();
    int kept =
        base.offsetByCodePoints(
            0, Math.min(MAX_NAME_POINTS, base.codePointCount(0, base.length())));
    partial =
        target.resolveSibling(
            "."
                + base.substring(0, kept)
                + "."
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
                + ".partial");
    channel = FileChannel.open(partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    try {
      PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
      if (replaces
          && old != null
          && !old.readAttributes().permissions().equals(Files.getPosixFilePermissions(partial))) {
        Files.setPosixFilePermissions(partial, old.readAttributes().permissions());
      }
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /// Where a path leads when no file is there yet.
  private static Path endOfLinks(Path path) throws IOException {
    Path end = path;
    for (int followed = 0; Files.isSymbolicLink(end); followed++) {
      if (followed == MAX_LINKS) {
        throw new IOException("it leads through too many symbolic links");
      }
      end = end.resolveSibling(Files.readSymbolicLink(end));
    }
    return end;
  }

  public static FileSink open(Path path) {
    try {
      return new FileSink(path);
    } catch (IOException e) {
      String reason =
          switch (e) {
            case NoSuchFileException _ -> "its folder does not exist";
            case AccessDeniedException _ -> "permission to make a file in its folder is denied";
            default -> e.getMessage();
          };
      throw new EddyIoException("cannot write " + path + ": " + reason, e);
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void write(MemorySegment bytes) throws IOException {
    ChannelSink.writeFully(channel, bytes);
  }

  /// Waits until the bytes so far are on the disk. Any thread may call it while another writes.
  public void sync() throws IOException {
    channel.force(false);
  }

  @Override
  public void commit() throws IOException {
    // Opened first, so that a failure to open it leaves the old file in place.
    try (Folder folder = new Folder(requireNonNull(target.getParent()))) {
      commit(folder);
    }
  }

  void commit(Folder folder) throws IOException {
    channel.force(true);
    channel.close();
    Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    try {
      folder.sync();
    } catch (IOException e) {
      throw new IOException(
          "the new file is in place, but a crash may undo that, since its folder could not be"
              + " synced: "
              + (e.getMessage() == null ? e : e.getMessage()),
          e);
    }
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      Files.deleteIfExists(partial);
    }
  }
}
