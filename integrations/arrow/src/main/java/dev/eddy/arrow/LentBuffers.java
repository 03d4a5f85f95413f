package dev.eddy.arrow;

import dev.eddy.memory.Buffer;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Loan;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;

/// Arrow buffers over an engine's memory, each of which ends its [Loan] with its last release. This
/// holds one reference to each until it is closed. One thread at a time.
final class LentBuffers implements AutoCloseable {
  /// Fewer bytes than this are copied, since a loan keeps a whole block of the pool in use.
  private static final int SMALLEST_LOAN = 1024;

  private final MemoryAccount memory;
  private final BufferPool pool;
  private final BufferAllocator allocator;
  private final List<ArrowBuf> buffers = new ArrayList<>();

  /// @param memory the account that copies count against
  LentBuffers(MemoryAccount memory, BufferAllocator allocator) {
    this.memory = memory;
    this.pool = memory.pool();
    this.allocator = allocator;
  }

  List<ArrowBuf> all() {
    return buffers;
  }

  long bytes() {
    return buffers.stream().mapToLong(ArrowBuf::capacity).sum();
  }

  /// Whether sharing all of a span would copy next to nothing.
  boolean isCheap(Span span) {
    if (span.length() < SMALLEST_LOAN) {
      return true;
    }
    try (Loan loan = pool.lend(span)) {
      return loan != null;
    }
  }

  void addEmpty() {
    buffers.add(allocator.getEmpty());
  }

  /// Adds the first `bytes` of a span, where they lie if they can stay there and are aligned.
  void share(Span span, long bytes, int alignment) {
    Span wanted = new Span().wrap(span, 0, Math.min(bytes, span.length()));
    boolean aligned = (span.segment().address() + span.offset()) % alignment == 0;
    Loan loan = aligned && bytes >= SMALLEST_LOAN ? pool.lend(wanted) : null;
    if (loan != null) {
      add(loan);
    } else {
      fill(wanted.length(), copy -> copy.copyFrom(0, wanted, 0, wanted.length()));
    }
  }

  /// Adds a new buffer, with what `writer` puts in it.
  void fill(long bytes, Consumer<Span> writer) {
    if (bytes == 0) {
      addEmpty();
      return;
    }
    Buffer buffer = memory.allocate(bytes);
    try {
      writer.accept(buffer.view(new Span(), 0, bytes));
      add(pool.lend(buffer, bytes));
    } finally {
      buffer.release();
    }
  }

  private void add(Loan loan) {
    try {
      ArrowBuf buffer =
          allocator.wrapForeignAllocation(
              new ForeignAllocation(loan.bytes().byteSize(), loan.bytes().address()) {
                @Override
                protected void release0() {
                  loan.close();
                }
              });
      buffers.add(buffer.writerIndex(buffer.capacity()));
    } catch (RuntimeException e) {
      loan.close();
      throw e;
    }
  }

  @Override
  public void close() {
    buffers.forEach(ArrowBuf::close);
    buffers.clear();
  }
}
