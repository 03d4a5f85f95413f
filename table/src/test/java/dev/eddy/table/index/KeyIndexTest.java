package dev.eddy.table.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.eddy.io.index.KeyBuffer;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.type.Type;
import java.util.List;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class KeyIndexTest {
  private static final int KEYS = 50_000;

  private final BufferPool pool = new BufferPool(64 << 20);
  private final MemoryAccount memory = pool.account(MemoryAccount.Purpose.TABLES, "an index");

  @AfterEach
  void nothingLeaks() {
    assertThat(pool.usedBytes()).isZero();
    pool.close();
  }

  @Test
  void findsIntegers() {
    KeyBuffer keys = new KeyBuffer(new KeyFormat(List.of(Type.I32)), memory);
    check(keys, number -> keys.addLong(-number));
  }

  @Test
  void findsShortAndLongStrings() {
    KeyBuffer keys = new KeyBuffer(new KeyFormat(List.of(Type.UTF8)), memory);
    check(keys, number -> addText("k".repeat(number % 23) + number, keys));
  }

  @Test
  void textsThatJoinToTheSameBytesAreDifferentKeys() {
    KeyBuffer keys = new KeyBuffer(new KeyFormat(List.of(Type.UTF8, Type.UTF8)), memory);
    check(
        keys,
        number -> {
          String joined = "ab" + number / 2;
          addText(joined.substring(0, number % 2), keys);
          addText(joined.substring(number % 2), keys);
        });
  }

  private static void addText(String text, KeyBuffer keys) {
    byte[] bytes = text.getBytes(UTF_8);
    keys.room(bytes.length).copyFrom(keys.end(), bytes, 0, bytes.length);
    keys.addWritten(bytes.length);
  }

  /// Each even number is the key of three rows, and each odd one of none.
  private void check(KeyBuffer keys, IntConsumer addKey) {
    KeyIndex index = new KeyIndex(keys.format(), List.of(), false, memory);
    assertThat(pool.usedBytes()).isZero();
    for (int row = 0; row < 3 * KEYS; row++) {
      keys.clear();
      addKey.accept(2 * (row % KEYS));
      assertEquals(row < KEYS ? KeyIndex.ABSENT : row % KEYS, index.add(keys, 0, row));
    }
    for (int number = 0; number < 2 * KEYS; number++) {
      keys.clear();
      addKey.accept(number);
      long row = index.first(keys, 0, index.hash(keys, 0));
      for (int i = 0; number % 2 == 0 && i < 3; i++, row = index.next(row)) {
        assertEquals(number / 2 + i * KEYS, row);
      }
      assertEquals(KeyIndex.ABSENT, row);
    }
    index.release();
    keys.release();
  }
}
