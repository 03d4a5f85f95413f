package dev.eddy.io.source;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/// Linux system calls, through libc's `syscall`. Linking is slow, so one handle serves them all,
/// and it is linked only when the first is made.
enum Syscall {
  CLOSE(3, 57),
  EVENTFD2(290, 19),
  FSTATFS(138, 44),
  IO_URING_ENTER(426, 426),
  IO_URING_SETUP(425, 425),
  MMAP(9, 222),
  MUNMAP(11, 215),
  OPENAT(257, 56),
  PREAD64(17, 67),
  STATX(332, 291),
  READ(0, 63),
  WRITE(1, 64);

  private final long number;

  Syscall(int onX64, int onAarch64) {
    number = "aarch64".equals(System.getProperty("os.arch")) ? onAarch64 : onX64;
  }

  /// Returns the result, or -1 for any failure. Allocates nothing.
  long attempt(long a, long b, long c, long d, long e, long f) {
    try {
      return (long) Plain.HANDLE.invokeExact(number, a, b, c, d, e, f);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  /// Returns the result, or minus the error number. Capturing that number makes garbage, so only a
  /// call that has failed twice, and so done nothing, is made once more to learn it.
  long call(long a, long b, long c, long d, long e, long f) {
    long result = attempt(a, b, c, d, e, f);
    if (result == -1) {
      result = attempt(a, b, c, d, e, f);
    }
    if (result != -1) {
      return result;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
      result = (long) Capturing.HANDLE.invokeExact(state, number, a, b, c, d, e, f);
      return result == -1 ? -state.get(JAVA_INT, Capturing.ERRNO_OFFSET) : result;
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  static void close(int descriptor) {
    // Linux frees the descriptor even when it reports an error, so this is never repeated.
    CLOSE.attempt(descriptor, 0, 0, 0, 0, 0);
  }

  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return new IllegalStateException("a system call could not be made", thrown);
  }

  @SuppressWarnings("restricted")
  private static MethodHandle link(Linker.Option... options) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow("syscall"),
        FunctionDescriptor.of(
            JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
        options);
  }

  private static final class Plain {
    static final MethodHandle HANDLE = link(Linker.Option.firstVariadicArg(1));
  }

  private static final class Capturing {
    static final MethodHandle HANDLE =
        link(Linker.Option.firstVariadicArg(1), Linker.Option.captureCallState("errno"));
    static final long ERRNO_OFFSET =
        Linker.Option.captureStateLayout()
            .byteOffset(MemoryLayout.PathElement.groupElement("errno"));
  }
}
