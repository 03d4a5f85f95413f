package dev.eddy.io.source;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/// What the kernel answers to reads. Tests override it to bring about the answers that a healthy
/// kernel will not give. Results about rings are minus an error number on failure.
class Kernel {
  private static final int IORING_ENTER_GETEVENTS = 1;

  /// The channel itself repeats a call that ends in EINTR.
  int read(FileChannel channel, ByteBuffer target, long position) throws IOException {
    return channel.read(target, position);
  }

  int setUpRing(int entries, long parametersAddress) {
    return (int) Syscall.IO_URING_SETUP.call(entries, parametersAddress, 0, 0, 0, 0);
  }

  int enterRing(int ring, int toSubmit, int toAwait) {
    return (int) Syscall.IO_URING_ENTER.call(ring, toSubmit, toAwait, IORING_ENTER_GETEVENTS, 0, 0);
  }

  /// How much of a read to ask a ring for at once.
  int attemptLength(int remaining) {
    return remaining;
  }

  /// What to make of an attempt's result: the bytes read, or minus an error number.
  int attemptResult(int result) {
    return result;
  }
}
