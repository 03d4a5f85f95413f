package dev.eddy.table.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.eddy.error.LimitReachedException;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KeyIndexTest {
  private static final int KEYS = 100_000;

  /// Rows are longs.
  private static final long FIRST_ROW = 1L << 40;

  private final BufferPool pool = new BufferPool(64 << 20);
  private final MemoryAccount memory = pool.account(MemoryAccount.Purpose.TABLES, "an index");
  private final Scratch scratch = new Scratch(pool.account(MemoryAccount.Purpose.CURSORS, "test"));

  @AfterEach
  void nothingLeaks() {
    scratch.release();
    assertThat(pool.usedBytes()).isZero();
    pool.close();
  }

  @Test
  void findsIntegersAndReportsRepeats() {
    KeyIndex index = new KeyIndex(memory, KEYS);
    Vector keys = scratch.fixed(Type.I32, KEYS);
    for (int i = 0; i < KEYS; i++) {
      keys.data().setInt(4L * i, -2 * i);
      assertEquals(KeyIndex.ABSENT, index.add(keys, i, FIRST_ROW + i));
    }
    assertThat(index.add(keys, 7, 0)).isEqualTo(FIRST_ROW + 7);
    for (long key = 0; key < 2 * KEYS; key++) {
      assertEquals(
          key % 2 == 0 ? FIRST_ROW + key / 2 : KeyIndex.ABSENT, index.find(-key, index.hash(-key)));
    }
    index.release();
  }

  @Test
  void findsShortAndLongStrings() {
    KeyIndex index = new KeyIndex(memory, KEYS);
    Span bytes = scratch.allocate(64);
    Vector key = scratch.fixed(Type.UTF8, 1).addBuffer(bytes);
    for (int i = 0; i < KEYS; i++) {
      Views.set(key.data(), 0, bytes, 0, 0, write(2 * i, bytes));
      assertEquals(KeyIndex.ABSENT, index.add(key, 0, FIRST_ROW + i));
    }
    for (int i = 0; i < 2 * KEYS; i++) {
      int length = write(i, bytes);
      assertEquals(
          i % 2 == 0 ? FIRST_ROW + i / 2 : KeyIndex.ABSENT,
          index.find(bytes, 0, length, index.hash(bytes, 0, length)));
    }
    index.release();
  }

  private static int write(int number, Span into) {
    byte[] text = ("k".repeat(number % 23) + number).getBytes(UTF_8);
    into.copyFrom(0, text, 0, text.length);
    return text.length;
  }

  @Test
  void takesNoMemoryUntilKeysCome() {
    KeyIndex index = new KeyIndex(memory, 1_000_000);
    assertThat(index.find(1, index.hash(1))).isEqualTo(KeyIndex.ABSENT);
    assertThat(pool.usedBytes()).isZero();
    index.release();
  }

  @Test
  void failsAtOnceIfItCannotFit() {
    assertThatThrownBy(() -> new KeyIndex(memory, 3_000_000))
        .isInstanceOf(LimitReachedException.class);
    assertThatThrownBy(() -> new KeyIndex(memory, Long.MAX_VALUE))
        .isInstanceOf(LimitReachedException.class);
    assertThat(pool.allocations()).isZero();
  }
}
