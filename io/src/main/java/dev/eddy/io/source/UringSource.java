package dev.eddy.io.source;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/// A file that is read through io_uring, by a descriptor of its own.
final class UringSource extends FileSource {
  private static final int AT_FDCWD = -100;
  private static final int O_RDONLY_CLOEXEC = 0x80000;
  private static final int STATFS_BYTES = 120;
  private static final long TMPFS_MAGIC = 0x01021994;

  private final UringReader reader;
  private final Kernel kernel;
  private final int descriptor;
  private final boolean inTmpfs;
  private final long modified;

  /// A status change time at which the file was found unchanged. While the file shows it, nothing
  /// at all has happened to the file, and its last bytes need not be read.
  private volatile long quietSince = Long.MIN_VALUE;

  /// Returns null if the kernel will not open the file. The JDK words the reason better.
  static @Nullable UringSource open(
      OpenFiles openFiles, UringReader reader, Kernel kernel, Path path, FileVersion version) {
    try (Arena arena = Arena.ofConfined()) {
      long name = nativeName(path, arena).address();
      int descriptor = (int) Syscall.OPENAT.attempt(AT_FDCWD, name, O_RDONLY_CLOEXEC, 0, 0, 0);
      if (descriptor < 0) {
        return null;
      }
      MemorySegment status = arena.allocate(Statx.BYTES, Long.BYTES);
      if (!Statx.read(descriptor, status)) {
        Syscall.close(descriptor);
        return null;
      }
      MemorySegment statfs = arena.allocate(STATFS_BYTES, Long.BYTES);
      Syscall.FSTATFS.attempt(descriptor, statfs.address(), 0, 0, 0, 0);
      boolean inTmpfs = statfs.get(JAVA_LONG, 0) == TMPFS_MAGIC;
      return new UringSource(
          openFiles, path.toString(), status, version, reader, kernel, descriptor, inTmpfs);
    }
  }

  /// The path's bytes as a C string. Only its URI has them exactly, whatever the locale.
  private static MemorySegment nativeName(Path path, Arena arena) {
    String escaped = path.toUri().getRawPath();
    MemorySegment name = arena.allocate(escaped.length() + 1);
    int at = 0;
    for (long length = 0; at < escaped.length(); length++) {
      char c = escaped.charAt(at);
      name.set(
          JAVA_BYTE,
          length,
          (byte) (c == '%' ? HexFormat.fromHexDigits(escaped, at + 1, at + 3) : c));
      at += c == '%' ? 3 : 1;
    }
    return name;
  }

  private UringSource(
      OpenFiles openFiles,
      String name,
      MemorySegment status,
      FileVersion version,
      UringReader reader,
      Kernel kernel,
      int descriptor,
      boolean inTmpfs) {
    super(openFiles, name, Statx.size(status), version);
    modified = Statx.modified(status);
    this.reader = reader;
    this.kernel = kernel;
    this.descriptor = descriptor;
    this.inTmpfs = inTmpfs;
  }

  /// Such a file is in memory, yet io_uring hands each read of it to a kernel thread.
  boolean inTmpfs() {
    return inTmpfs;
  }

  /// Queues an attempt at what the read still lacks.
  void queue(Ring ring, PendingRead read, int flags, int tag) {
    int length = kernel.attemptLength(read.remaining());
    ring.queueRead(descriptor, read.position() + read.filled, address(read), length, flags, tag);
  }

  /// Makes that attempt on this thread, and returns the bytes read or a negative number.
  int readNow(PendingRead read) {
    int length = kernel.attemptLength(read.remaining());
    return (int)
        Syscall.PREAD64.attempt(
            descriptor, address(read), length, read.position() + read.filled, 0, 0);
  }

  private static long address(PendingRead read) {
    return read.slab().address() + read.slabOffset() + read.filled;
  }

  /// Tells [#version] if the file has changed, and says whether the kernel answered. It waits for
  /// the disk only if it must compare the last bytes, and they have left the page cache.
  boolean tryCheckVersion(ProbeBuffer probe) {
    MemorySegment memory = probe.memory;
    long now = System.currentTimeMillis();
    if (!Statx.read(descriptor, memory)) {
      return false;
    }
    long touched = Statx.touched(memory);
    if (Statx.size(memory) != size() || Statx.modified(memory) != modified) {
      version.noteChange();
    } else if (touched != quietSince) {
      int length = tailLength();
      for (long done = 0, step; done < length; done += step) {
        step =
            Syscall.PREAD64.attempt(
                descriptor, memory.address() + done, length - done, size() - length + done, 0, 0);
        if (step <= 0) {
          return false;
        }
      }
      version.noteTail(probe.checksum(length));
      if (Statx.hasTickedSince(touched, now)) {
        quietSince = touched;
      }
    }
    return true;
  }

  @Override
  void start(PendingRead first) {
    reader.start(this, first);
  }

  @Override
  void closeDescriptor() {
    Syscall.close(descriptor);
  }
}
