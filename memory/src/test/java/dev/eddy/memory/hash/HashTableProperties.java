package dev.eddy.memory.hash;

import static dev.eddy.memory.hash.LongHashTable.ABSENT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.eddy.memory.Buffer;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.Spans;
import dev.eddy.memory.paged.Pages;
import dev.eddy.testkit.memory.ScarceMemory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;

class HashTableProperties {
  private final BufferPool pool = new BufferPool(256 << 20);
  private final MemoryAccount memory = pool.account(MemoryAccount.Purpose.CURSORS, "test");

  @AfterProperty
  void nothingLeaks() {
    assertThat(pool.usedBytes()).isZero();
    pool.close();
  }

  private static void fill(LongHashTable table, int from, int to) {
    for (int key = from; key < to; key++) {
      assertEquals(ABSENT, table.putIfAbsent(table.hash(key), key));
    }
  }

  @Property(tries = 30)
  void longsAgreeWithAHashMap(@ForAll long seed) {
    Random random = new Random(seed);
    LongHashTable table =
        random.nextBoolean()
            ? new LongHashTable(memory)
            : LongHashTable.expecting(memory, random.nextInt(1 << random.nextInt(17)));
    for (int round = 0; round < 3; round++) {
      Map<Long, Long> expected = new HashMap<>();
      int range = 1 << random.nextInt(17);
      int shift = random.nextInt(48);
      for (int i = 0; i < 2 * range; i++) {
        long key = (long) (random.nextInt(range) - range / 2) << shift;
        long value = random.nextLong() >>> 1;
        assertEquals(expected.getOrDefault(key, ABSENT), table.get(table.hash(key)));
        assertEquals(expected.getOrDefault(key, ABSENT), table.putIfAbsent(table.hash(key), value));
        expected.putIfAbsent(key, value);
      }
      expected.forEach((key, value) -> assertEquals(value, table.get(table.hash(key))));
      if (random.nextBoolean()) {
        table.clear();
      } else {
        table.release();
      }
    }
    table.release();
  }

  @Example
  void aHashThatLooksLikeAnEmptySlotIsAKeyLikeAnyOther() {
    LongHashTable table = new LongHashTable(memory);
    assertThat(table.putIfAbsent(ABSENT, 7)).isEqualTo(ABSENT);
    fill(table, 0, 50_000);
    assertThat(table.get(ABSENT)).isEqualTo(7);
    table.release();
  }

  /// With `collide`, every key of eight bytes or more is given the same hash.
  @Property(tries = 30)
  void byteStringsAgreeWithAHashMapEvenIfHashesCollide(@ForAll long seed, @ForAll boolean collide) {
    Random random = new Random(seed);
    BytesHashTable table = new BytesHashTable(memory, new LongHashTable(memory));
    Span bytes = Spans.zeros(70_000);
    long shared = table.hash(bytes, 0, 8);
    for (int round = 0; round < 3; round++) {
      Map<String, Long> expected = new HashMap<>();
      Map<String, Long> entries = new HashMap<>();
      for (int i = random.nextInt(collide ? 300 : 1 << random.nextInt(16)); i > 0; i--) {
        // Mostly zeros, so that keys differ only in their length or in one byte.
        byte[] key = new byte[random.nextInt(random.nextInt(500) == 0 ? 70_000 : 30)];
        if (key.length > 0) {
          key[random.nextInt(key.length)] = (byte) random.nextInt(collide ? 2 : 256);
        }
        long at = random.nextBoolean() ? 0 : bytes.length() - key.length;
        bytes.copyFrom(at, key, 0, key.length);
        long hash = collide && key.length >= 8 ? shared : table.hash(bytes, at, key.length);
        String text = new String(key, ISO_8859_1);
        long earlier = expected.getOrDefault(text, ABSENT);
        assertEquals(earlier, table.get(bytes, at, key.length, hash));
        assertEquals(earlier, table.putIfAbsent(bytes, at, key.length, hash, i));
        expected.putIfAbsent(text, (long) i);
        entries.putIfAbsent(text, table.lastEntry());
      }
      entries.forEach((text, entry) -> {
        byte[] key =
            table.keySpan(entry).toArray(BytesHashTable.keyOffset(entry), table.keyLength(entry));
        assertEquals(text, new String(key, ISO_8859_1));
      });
      table.clear();
    }
    table.release();
  }

  @Example
  void similarStringsHaveDifferentHashes() {
    Set<Long> hashes = new HashSet<>();
    int strings = 0;
    for (int length = 0; length <= 40; length++) {
      for (int bit = -1; bit < 8 * length; bit++, strings++) {
        byte[] key = new byte[length];
        if (bit >= 0) {
          key[bit / 8] = (byte) (1 << (bit % 8));
        }
        hashes.add(Hash.ofBytes(Spans.of(key), 0, length, 0));
      }
    }
    assertThat(hashes).hasSize(strings);
  }

  @Example
  void noBatchOfKeysSplitsMoreThanAFewPartitions() {
    LongHashTable table = new LongHashTable(memory);
    fill(table, 0, 16_384);
    for (int from = 16_384; from < 1_500_000; from += 4096) {
      long before = pool.usedBytes();
      fill(table, from, from + 4096);
      assertThat(pool.usedBytes() - before).isLessThanOrEqualTo(10L * Pages.PAGE_BYTES);
    }
    table.release();
  }

  @Example
  void anExpectedNumberOfKeysFitsScatteredMemoryAndTakesWhatWasPromised() {
    try (BufferPool small = new BufferPool(24 << 20)) {
      MemoryAccount account = small.account(MemoryAccount.Purpose.CURSORS, "test");
      List<Buffer> gaps = new ArrayList<>();
      List<Buffer> pins = new ArrayList<>();
      for (int i = 0; i < 30; i++) {
        gaps.add(account.allocate(2 * Pages.PAGE_BYTES - 64));
        pins.add(account.allocate(64));
      }
      gaps.forEach(Buffer::release);
      long before = small.usedBytes();
      LongHashTable table = LongHashTable.expecting(account, 500_000);
      fill(table, 0, 500_000);
      assertThat(small.usedBytes() - before)
          .isBetween(24L * 500_000, LongHashTable.expectedBytes(500_000) * 101 / 100);
      table.release();
      pins.forEach(Buffer::release);
    }
  }

  @Example
  void aSmallTableIsSmall() {
    LongHashTable table = new LongHashTable(memory);
    assertThat(table.get(table.hash(1))).isEqualTo(ABSENT);
    assertThat(pool.usedBytes()).isZero();
    fill(table, 0, 10);
    assertThat(pool.usedBytes()).isLessThanOrEqualTo(1024);
    table.release();
  }

  @Example
  void runningOutOfMemoryLeaksNothing() {
    try (ScarceMemory scarce = new ScarceMemory(4 << 20)) {
      BytesHashTable table =
          new BytesHashTable(scarce.memory(), new LongHashTable(scarce.memory()));
      Span bytes = Spans.zeros(12);
      Runnable work =
          () -> {
            for (int pass = 0; pass < 2; pass++) {
              for (int key = 0; key < 20_000; key++) {
                bytes.setInt(0, key);
                assertEquals(
                    pass == 0 ? ABSENT : key,
                    table.putIfAbsent(bytes, 0, 12, table.hash(bytes, 0, 12), key));
              }
            }
          };
      assertThat(scarce.retry(work, table::release)).isGreaterThan(50);
    }
  }
}
