package dev.eddy.io.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.error.EddyIoException;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillFileTest {
  private static final int PAGE = 1024;

  @TempDir Path folder;
  private final BufferPool pool = new BufferPool(64 << 20);
  private final MemoryAccount memory = pool.account(MemoryAccount.Purpose.OPERATORS, "test");
  private final Semaphore signals = new Semaphore(0);
  private SpillDirectory directory;
  private SpillFile file;

  @BeforeEach
  void open() {
    directory = new SpillDirectory(folder);
    file = directory.open(PAGE, signals::release);
  }

  @AfterEach
  void nothingIsLeft() {
    file.awaitEnd(file.close());
    assertThat(pool.usedBytes()).isZero();
    directory.close();
    pool.close();
    assertThat(folder).isEmptyDirectory();
  }

  private long write(int length, long pattern) {
    Buffer buffer = memory.allocate(length);
    buffer.view(new Span(), 0, length).fill(0, length, pattern);
    long position = file.write(buffer, length);
    buffer.release();
    return position;
  }

  /// The last long of a range. A lost signal makes it wait for ever.
  private long read(long position, int length) {
    Buffer buffer = memory.allocate(length);
    try {
      for (long ticket = file.read(position, length, buffer); !file.isDone(ticket); ) {
        signals.acquireUninterruptibly();
      }
      return buffer.view(new Span(), 0, length).getLong(length - 8);
    } finally {
      buffer.release();
    }
  }

  @Test
  void aReadSeesTheWritesBeforeItAndFreedPagesAreUsedAgain() {
    long small = write(64, 1);
    long large = write(2 * PAGE + 8, 2);
    long last = write(PAGE, 3);
    assertThat(read(large, 2 * PAGE + 8)).isEqualTo(2);
    file.free(large, 2 * PAGE + 8);
    for (int page = 0; page < 3; page++) {
      long reused = write(PAGE, 4 + page);
      assertThat(reused).isStrictlyBetween(small, last);
      assertThat(read(reused, PAGE)).isEqualTo(4 + page);
    }
    assertThat(write(8, 9)).isGreaterThan(last);
    assertThat(read(small, 64)).isEqualTo(1);
    assertThat(read(last, PAGE)).isEqualTo(3);
  }

  @Test
  void theNextBorrowerFindsNothingOfTheLast() {
    for (int round = 0; round < 200; round++) {
      for (int page = 0; page <= round % 20; page++) {
        write(PAGE, 7);
      }
      file.awaitEnd(file.close());
      assertThat(pool.usedBytes()).isZero();
      file = directory.open(PAGE, signals::release);
      assertThat(read(write(8, round), 8)).isEqualTo(round);
    }
    assertThatThrownBy(() -> read(0, PAGE))
        .isInstanceOf(EddyIoException.class)
        .hasMessage("cannot read a spill file in " + folder + ": it has been cut short");
  }
}
