package dev.eddy.io.source;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/// One io_uring instance, for reads. One thread at a time. Allocates nothing once open.
///
/// The layouts are those of `linux/io_uring.h`. The caller keeps at most `entries` reads between
/// [#queueRead] and [#nextCompletion], so neither queue can overflow.
final class Ring {
  // struct io_uring_params
  private static final int PARAMS_BYTES = 120;
  private static final int PARAMS_SQ_ENTRIES = 0;
  private static final int PARAMS_CQ_ENTRIES = 4;
  private static final int PARAMS_FEATURES = 20;
  private static final int PARAMS_SQ_HEAD = 40;
  private static final int PARAMS_SQ_TAIL = 44;
  private static final int PARAMS_SQ_ARRAY = 64;
  private static final int PARAMS_CQ_HEAD = 80;
  private static final int PARAMS_CQ_TAIL = 84;
  private static final int PARAMS_CQ_CQES = 100;

  // struct io_uring_sqe. The fields not named stay zero.
  private static final int SQE_BYTES = 64;
  private static final int SQE_OPCODE = 0;
  private static final int SQE_FD = 4;
  private static final int SQE_OFFSET = 8;
  private static final int SQE_ADDRESS = 16;
  private static final int SQE_LENGTH = 24;
  private static final int SQE_RW_FLAGS = 28;
  private static final int SQE_USER_DATA = 32;

  // struct io_uring_cqe
  private static final int CQE_BYTES = 16;
  private static final int CQE_USER_DATA = 0;
  private static final int CQE_RESULT = 8;

  private static final byte IORING_OP_READ = 22;
  private static final long IORING_OFF_SQ_RING = 0;
  private static final long IORING_OFF_SQES = 0x10000000L;
  private static final int PROT_READ_WRITE = 0x3;
  private static final int MAP_SHARED_POPULATE = 0x8001;

  /// Came with Linux 5.7, and so implies the read operation and one mapping for both queues.
  private static final int IORING_FEAT_FAST_POLL = 1 << 5;

  private final Kernel kernel;
  private final int descriptor;
  private final MemorySegment queues;
  private final MemorySegment sqes;
  private final int sqMask;
  private final int cqMask;
  private final long sqHeadAt;
  private final long sqTailAt;
  private final long cqHeadAt;
  private final long cqTailAt;
  private final long cqesAt;

  private int sqTail;
  private int cqHead;
  private int refusal;
  private int tag;
  private int result;

  /// @throws IOException saying why the kernel will not give a working ring
  static Ring open(Kernel kernel, int entries) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment parameters = arena.allocate(PARAMS_BYTES, Long.BYTES);
      int descriptor =
          (int) check("io_uring_setup", kernel.setUpRing(entries, parameters.address()));
      try {
        if ((parameters.get(JAVA_INT, PARAMS_FEATURES) & IORING_FEAT_FAST_POLL) == 0) {
          throw new IOException("it needs Linux 5.7 or later");
        }
        // A sandbox may allow the one call and forbid the other.
        check("io_uring_enter", kernel.enterRing(descriptor, 0, 0));
        return new Ring(kernel, descriptor, parameters);
      } catch (IOException e) {
        Syscall.close(descriptor);
        throw e;
      }
    }
  }

  private Ring(Kernel kernel, int descriptor, MemorySegment parameters) throws IOException {
    this.kernel = kernel;
    this.descriptor = descriptor;
    int sqEntries = parameters.get(JAVA_INT, PARAMS_SQ_ENTRIES);
    int cqEntries = parameters.get(JAVA_INT, PARAMS_CQ_ENTRIES);
    long sqArrayAt = parameters.get(JAVA_INT, PARAMS_SQ_ARRAY);
    sqMask = sqEntries - 1;
    cqMask = cqEntries - 1;
    sqHeadAt = parameters.get(JAVA_INT, PARAMS_SQ_HEAD);
    sqTailAt = parameters.get(JAVA_INT, PARAMS_SQ_TAIL);
    cqHeadAt = parameters.get(JAVA_INT, PARAMS_CQ_HEAD);
    cqTailAt = parameters.get(JAVA_INT, PARAMS_CQ_TAIL);
    cqesAt = parameters.get(JAVA_INT, PARAMS_CQ_CQES);

    long queueBytes =
        Math.max(sqArrayAt + sqEntries * Integer.BYTES, cqesAt + cqEntries * CQE_BYTES);
    queues = map(descriptor, IORING_OFF_SQ_RING, queueBytes);
    try {
      sqes = map(descriptor, IORING_OFF_SQES, sqEntries * SQE_BYTES);
    } catch (IOException e) {
      unmap(queues);
      throw e;
    }
    // Entries are submitted in the order that they lie in, so this indirection never changes.
    for (int index = 0; index < sqEntries; index++) {
      queues.set(JAVA_INT, sqArrayAt + index * Integer.BYTES, index);
    }
  }

  /// Queues a read into raw memory, which must stay valid until the completion with this tag.
  void queueRead(int file, long position, long address, int length, int flags, int tag) {
    long at = (sqTail++ & sqMask) * SQE_BYTES;
    sqes.set(JAVA_BYTE, at + SQE_OPCODE, IORING_OP_READ);
    sqes.set(JAVA_INT, at + SQE_FD, file);
    sqes.set(JAVA_LONG, at + SQE_OFFSET, position);
    sqes.set(JAVA_LONG, at + SQE_ADDRESS, address);
    sqes.set(JAVA_INT, at + SQE_LENGTH, length);
    sqes.set(JAVA_INT, at + SQE_RW_FLAGS, flags);
    sqes.set(JAVA_LONG, at + SQE_USER_DATA, tag);
  }

  /// Submits what is queued and waits for `toAwait` completions, though a signal may end the wait
  /// early. Returns false if the kernel refused; what it did not take then completes with its
  /// error.
  boolean submit(int toAwait) {
    // The kernel looks at the queue only within the call, which orders these writes before it.
    queues.set(JAVA_INT, sqTailAt, sqTail);
    int status = kernel.enterRing(descriptor, unsubmitted(), toAwait);
    refusal = status < 0 && status != -Errno.EINTR ? status : 0;
    return refusal == 0;
  }

  /// Moves to the next completion if there is one, without waiting. Call until it returns false
  /// before queueing again.
  boolean nextCompletion() {
    if (cqHead != queues.get(JAVA_INT, cqTailAt)) {
      VarHandle.acquireFence();
      long at = cqesAt + (cqHead++ & cqMask) * CQE_BYTES;
      tag = (int) queues.get(JAVA_LONG, at + CQE_USER_DATA);
      result = queues.get(JAVA_INT, at + CQE_RESULT);
      VarHandle.releaseFence();
      queues.set(JAVA_INT, cqHeadAt, cqHead);
      return true;
    }
    if (refusal != 0 && unsubmitted() > 0) {
      tag = (int) sqes.get(JAVA_LONG, (--sqTail & sqMask) * SQE_BYTES + SQE_USER_DATA);
      result = refusal;
      return true;
    }
    return false;
  }

  int tag() {
    return tag;
  }

  /// The bytes read, or minus an error number.
  int result() {
    return result;
  }

  /// Nothing may be in flight, and nothing may be called afterwards.
  void close() {
    unmap(sqes);
    unmap(queues);
    Syscall.close(descriptor);
  }

  private int unsubmitted() {
    return sqTail - queues.get(JAVA_INT, sqHeadAt);
  }

  /// Returns the result of a system call that succeeded.
  static long check(String call, long result) throws IOException {
    if (result < 0) {
      throw new IOException(call + ": " + Errno.describe((int) -result));
    }
    return result;
  }

  @SuppressWarnings("restricted")
  private static MemorySegment map(int descriptor, long offset, long bytes) throws IOException {
    long address =
        Syscall.MMAP.call(0, bytes, PROT_READ_WRITE, MAP_SHARED_POPULATE, descriptor, offset);
    return MemorySegment.ofAddress(check("mmap", address)).reinterpret(bytes);
  }

  private static void unmap(MemorySegment mapping) {
    Syscall.MUNMAP.attempt(mapping.address(), mapping.byteSize(), 0, 0, 0, 0);
  }
}
