package dev.eddy.exec.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import dev.eddy.exec.PlainRows;
import dev.eddy.exec.StateFixture;
import dev.eddy.memory.BufferPool;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.hash.LongHashTable;
import dev.eddy.memory.paged.PagedBuffer;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.testkit.arrays.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;

/// Compares [KeyIds] with a `LinkedHashMap`, on keys that lead it through each of its indexes.
class KeyIdsProperties extends StateFixture {
  private static final List<Type> OTHER_TYPES =
      List.of(Type.BOOL, Type.F64, Type.BINARY, Type.BINARY, PlainRows.DECIMAL);

  /// One column's values, which come flat, in runs, or as codes of a dictionary that is replaced
  /// now and then.
  private final class Column {
    final Type type;
    final Random random;
    final IntFunction<Object> source;
    final int dictionaryChance;
    List<Object> dictionary = List.of();

    Column(Type type, int range, Random random) {
      this.type = type;
      this.random = random;
      dictionaryChance = Values.pick(List.of(0, 0, 0, 5, 10), random);
      IntToLongFunction numbers = numbers(range, random);
      source =
          row ->
              type.isNullable() && random.nextInt(30) == 0 ? null : value(numbers.applyAsLong(row));
    }

    private Object value(long number) {
      if (type.isInteger()) {
        return Values.wrap(type, number);
      }
      return switch (type.kind()) {
        case BOOL -> number % 2 == 0;
        case F64 -> Double.doubleToLongBits((double) number);
        case BINARY -> "https://".repeat(Math.floorMod(number, 3)) + number;
        default -> BigInteger.valueOf(number).shiftLeft(number % 2 == 0 ? 0 : 32);
      };
    }

    Vector next(int firstRow, int count) {
      if (random.nextInt(10) < dictionaryChance) {
        return codes(firstRow, count);
      }
      if (random.nextInt(20) > 0) {
        return flat(IntStream.range(firstRow, firstRow + count).mapToObj(source).toList());
      }
      Rows ends = w.scratch().rows(Math.ceilDiv(count, 3));
      IntStream.range(0, ends.count()).forEach(i -> ends.set(i, Math.min(count, 3 * i + 3)));
      Vector values = flat(IntStream.range(0, ends.count()).mapToObj(source).toList());
      return w.scratch().vector(type, count).setRuns(ends, values);
    }

    private Vector codes(int firstRow, int count) {
      if (dictionary.isEmpty() || random.nextInt(8) == 0) {
        int size = 1 + random.nextInt(1 << random.nextInt(11));
        dictionary = IntStream.range(firstRow, firstRow + size).mapToObj(source).toList();
      }
      Rows codes = w.scratch().shift(w.scratch().rows(count), random.nextInt(3));
      Mask valid = w.scratch().mask(count);
      for (int row = 0; row < count; row++) {
        codes.set(row, random.nextInt(dictionary.size()));
        valid.put(row, random.nextInt(30) > 0);
      }
      return w.scratch()
          .vector(type, count)
          .setDictionary(codes, flat(dictionary), dictionary)
          .setValidity(type.isNullable() && random.nextBoolean() ? valid : null);
    }

    /// Nulls lie over values that belong to no range.
    private Vector flat(List<Object> values) {
      if (!type.isInteger() && type.shape() != Shape.BITS) {
        List<List<Object>> rows = values.stream().map(value -> Arrays.asList(value)).toList();
        return PlainRows.chunk(PlainRows.columns(List.of(type)), rows, 0, rows.size(), w.scratch())
            .column(0);
      }
      Vector vector =
          w.scratch().fixed(type, values.size()).setBits(w.scratch().mask(values.size()));
      Mask valid = w.scratch().mask(values.size());
      for (int row = 0; row < values.size(); row++) {
        Object value = values.get(row);
        valid.put(row, value != null);
        vector.bits().put(row, value == null ? random.nextBoolean() : value.equals(true));
        if (type.isInteger()) {
          vector.data().setAt(type.width(), row, value == null ? random.nextLong() : (Long) value);
        }
      }
      return vector.setValidity(valid.count() < values.size() ? valid : null);
    }
  }

  /// Random, ascending or descending in some range and step, with or without late outliers.
  private static IntToLongFunction numbers(int range, Random random) {
    long step = Values.pick(List.of(1L, 1L, 1L, 3L, 60_000_000L, 1L << 45), random);
    long origin =
        Values.pick(
            List.of(0L, -range / 2L, Long.MAX_VALUE - range / 2, Integer.MAX_VALUE - range / 2L),
            random);
    int direction = random.nextInt(5);
    int calmRows = random.nextBoolean() ? Integer.MAX_VALUE : random.nextInt(1 + 2 * range);
    return row -> {
      long place =
          direction > 1 ? random.nextInt(range) : (1 - 2L * direction) * (row - random.nextInt(9));
      long number = origin + place * step;
      if (row < calmRows || random.nextInt(500) > 0) {
        return number;
      }
      return number + Values.pick(List.of(1L, 1L << 32, 20L * range * step, -range * step), random);
    };
  }

  private static Type type(List<Type> choices, Random random) {
    return Values.pick(choices, random).withNullability(random.nextBoolean());
  }

  /// A small limit keeps pages small, so that a few thousand keys fill several.
  private void check(List<Column> columns, int rows, int batchRows) {
    try (BufferPool small = new BufferPool(rows < 100_000 ? 16 << 20 : 48 << 20)) {
      MemoryAccount account = small.account(MemoryAccount.Purpose.CURSORS, "keys");
      KeyIds keys = new KeyIds(account, columns.stream().map(column -> column.type).toList(), 1);
      try {
        check(keys, columns, rows, batchRows);
        keys.release();
        check(keys, columns, Math.min(rows, 500), batchRows);
      } finally {
        keys.release();
      }
    }
  }

  private void check(KeyIds keys, List<Column> columns, int rows, int batchRows) {
    Map<List<Object>, Integer> expected = new LinkedHashMap<>();
    Chunk chunk = new Chunk(columns.size());
    for (int from = 0; from < rows; from += batchRows) {
      w.scratch().reset();
      int count = Math.min(batchRows, rows - from);
      Chunk flat = new Chunk(columns.size());
      for (int i = 0; i < columns.size(); i++) {
        chunk.setColumn(i, columns.get(i).next(from, count));
        flat.setColumn(i, Vectors.flatten(chunk.column(i), w));
      }
      Rows known = keys.findKnown(chunk, w);
      Rows ids = keys.assign(chunk, w);
      List<List<Object>> given = PlainRows.rows(flat, count);
      for (int row = 0; row < count; row++) {
        int id = expected.computeIfAbsent(given.get(row), _ -> expected.size());
        assertEquals(id, ids.get(row));
        assertEquals(id, known == null ? id : known.get(row));
        assertEquals(0, keys.records().getLong(id));
      }
    }
    assertEquals(expected.size(), keys.count());
    List<List<Object>> stored = new ArrayList<>();
    for (int from = 0; from < keys.count(); from += 4096) {
      w.scratch().reset();
      Rows ids = w.scratch().range(from, Math.min(4096, keys.count() - from));
      for (int i = 0; i < columns.size(); i++) {
        chunk.setColumn(i, keys.values(i, ids, w.scratch()));
      }
      stored.addAll(PlainRows.rows(chunk, ids.count()));
    }
    assertIterableEquals(expected.keySet(), stored);
  }

  @Property(tries = 150)
  void keysOfAnyTypesAndForms(@ForAll long seed) {
    Random random = new Random(seed);
    List<Column> columns = new ArrayList<>();
    for (int i = 1 + random.nextInt(1 + random.nextInt(5)); i > 0; i--) {
      Type type = type(random.nextInt(3) > 0 ? Values.INTEGERS : OTHER_TYPES, random);
      columns.add(new Column(type, 1 << random.nextInt(12), random));
    }
    check(columns, 1 + random.nextInt(1 << random.nextInt(14)), 1 + random.nextInt(1500));
  }

  @Property(tries = 30)
  @Tag("slow")
  void manyKeysThatMayBeDense(@ForAll long seed) {
    Random random = new Random(seed);
    List<Type> wide = List.of(Type.I32, Type.U32, Type.I64, Type.U64);
    int minor = random.nextBoolean() ? 1 : 2 + random.nextInt(6);
    List<Column> columns = new ArrayList<>();
    columns.add(new Column(type(wide, random), (70_000 + random.nextInt(200_000)) / minor, random));
    if (minor > 1) {
      columns.add(
          new Column(type(List.of(Type.I8, Type.BINARY, Type.BOOL), random), minor, random));
    }
    check(columns, 150_000, 500 + random.nextInt(4000));
  }

  /// The memory that a million keys take, each of which is given twice.
  private long bytesFor(IntToLongFunction keyOf) {
    KeyIds keys = new KeyIds(memory, List.of(Type.I64), 0);
    int rows = 1 << 20;
    for (int from = 0; from < 2 * rows; from += 4096) {
      w.scratch().reset();
      Vector column = w.scratch().fixed(Type.I64, 4096);
      for (int row = 0; row < 4096; row++) {
        column.data().setLong(8L * row, keyOf.applyAsLong((from + row) % rows));
      }
      Rows ids = keys.assign(column, w);
      for (int row = 0; row < 4096; row++) {
        assertEquals((from + row) % rows, ids.get(row));
      }
    }
    long bytes = pool.usedBytes();
    keys.release();
    return bytes;
  }

  @Example
  void denseKeysLeaveTheHashTableSmall() {
    long hashed = bytesFor(key -> (long) key * key);
    assertThat(bytesFor(key -> key + 7L)).as("ascending").isLessThan(hashed * 6 / 10);
    assertThat(bytesFor(key -> key * 611_953L % (1 << 20) * 1000))
        .as("shuffled, a step apart")
        .isLessThan(hashed * 6 / 10);
  }

  /// The key that is far ahead goes to the hash table, and the others then ascend past it.
  @Example
  void theDenseIndexDoesNotGrowOverAKeyThatWasHashed() {
    int early = 50_000;
    int far = 1_000_000;
    bytesFor(key -> key == early ? far : key == far ? early : key);
  }

  @Example
  void keysOfTwoWordsWithOneHashStayApart() {
    LongHashTable slots = new LongHashTable(memory);
    PagedBuffer records = KeyIds.newRecords(memory, 2);
    WordTable table =
        new WordTable(memory, slots, new KeyPacker(List.of(Type.I64, Type.I64)), records, 0);
    Vector[] columns = {w.scratch().fixed(Type.I64, 100), w.scratch().fixed(Type.I64, 100)};
    long[] hashes = new long[100];
    for (Vector column : columns) {
      long[] words = new long[100];
      Arrays.setAll(words, row -> column == columns[0] ? row % 50 : -hashes[row]);
      column.data().copyFrom(0, words, 100);
      slots.hashInto(hashes, words, 100);
    }
    assertThat(hashes).containsOnly(hashes[0]);
    for (int pass = 0; pass < 2; pass++) {
      Rows ids = table.assign(columns, w);
      IntStream.range(0, 100).forEach(row -> assertEquals(row % 50, ids.get(row)));
    }
    table.release();
    records.release();
  }
}
