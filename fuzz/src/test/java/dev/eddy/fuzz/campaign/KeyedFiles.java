package dev.eddy.fuzz.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.InList;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import dev.eddy.io.index.FileKeys;
import dev.eddy.io.index.KeyFormat;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.write.ObjectWriter;
import dev.eddy.testkit.write.RandomTable;
import dev.eddy.testkit.write.RandomValues;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// A random table with a key of some of its columns, written as one or more files. Each file may be
/// sorted, and may store the index. Column 0 tells the rows apart.
///
/// @param rows in the order of the files, each as the objects of a [RandomTable]
record KeyedFiles(Schema schema, List<Integer> key, List<List<Object>> rows, List<byte[]> files) {
  static KeyedFiles of(Eddy eddy, int fileCount, Random random) {
    RandomTable table = table(random);
    Schema schema = table.schema();
    List<Integer> key = pick(schema, KeyFormat::supports, random);
    List<List<Object>> given = rowsOf(table);
    if (random.nextBoolean()) {
      Set<List<Object>> seen = new HashSet<>();
      given.removeIf(row -> keyOf(row, key) != null && !seen.add(keyOf(row, key)));
    }
    int stores = random.nextInt(3);
    List<List<Object>> rows = new ArrayList<>();
    List<byte[]> files = new ArrayList<>();
    for (int left = fileCount; left > 0; left--) {
      int from = rows.size();
      int to = left == 1 ? given.size() : random.nextInt(from, given.size() + 1);
      List<List<Object>> part = new ArrayList<>(given.subList(from, to));
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      WriteOptions options =
          eddy.write(Channels.newChannel(bytes), schema)
              .blockRows(random.nextBoolean() ? 104 : 8192)
              .segmentBytes(random.nextBoolean() ? 0 : 1 << 20);
      if (stores == 2 || (stores == 1 && random.nextBoolean())) {
        options.index(first(schema, key), rest(schema, key));
        Tally.add("files with an index");
      }
      Comparator<List<Object>> order = order(options, schema, random);
      try (TableWriter writer = options.open()) {
        ObjectWriter.write(columnsOf(schema, part), writer, random);
        writer.commit();
      }
      part.sort(order);
      rows.addAll(part);
      files.add(bytes.toByteArray());
    }
    return new KeyedFiles(schema, key, rows, files);
  }

  private static RandomTable table(Random random) {
    return random.nextInt(8) == 0 ? RandomTable.ofMaps(random) : RandomTable.of(random);
  }

  /// One to three columns, of which the numbers in column 0 are seldom one.
  private static List<Integer> pick(Schema schema, Predicate<Type> suits, Random random) {
    List<Integer> columns =
        IntStream.range(random.nextInt(4) == 0 ? 0 : 1, schema.size())
            .filter(i -> suits.test(Type.of(schema.type(i))))
            .boxed()
            .collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(columns, random);
    return columns.isEmpty() ? List.of(0) : columns.stream().limit(random.nextInt(1, 4)).toList();
  }

  /// Now and then has the writer sort, and returns the order in which the rows will be.
  private static Comparator<List<Object>> order(
      WriteOptions options, Schema schema, Random random) {
    Comparator<List<Object>> order = (_, _) -> 0;
    if (random.nextInt(3) > 0) {
      return order;
    }
    for (int column : pick(schema, FileKeys.SortColumn::supports, random)) {
      boolean descending = random.nextBoolean();
      options.sortBy(name(schema, column) + (descending ? " DESC" : ""));
      Comparator<Object> values = order(schema.type(column));
      order =
          order.thenComparing(
              row -> row.get(column),
              Comparator.nullsLast(descending ? values.reversed() : values));
    }
    Tally.add("sorted files");
    return order;
  }

  @SuppressWarnings("unchecked")
  private static Comparator<Object> order(DataType type) {
    return switch (type.kind()) {
      case U64 -> (a, b) -> Long.compareUnsigned((Long) a, (Long) b);
      case F16, F32, F64 ->
          Comparator.comparingDouble(bits -> RandomValues.toDouble(type, (Long) bits) + 0.0);
      default -> (a, b) -> ((Comparable<Object>) a).compareTo(b);
    };
  }

  private static List<List<Object>> rowsOf(RandomTable table) {
    return IntStream.range(0, table.rowCount())
        .mapToObj(row -> table.columns().stream().map(column -> column.get(row)).toList())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private static RandomTable columnsOf(Schema schema, List<List<Object>> rows) {
    return new RandomTable(
        schema,
        IntStream.range(0, schema.size())
            .mapToObj(column -> rows.stream().map(row -> row.get(column)).toList())
            .toList());
  }

  /// Null if it has a null.
  static List<Object> keyOf(List<Object> row, List<Integer> key) {
    List<Object> values = key.stream().map(row::get).toList();
    return values.stream().anyMatch(Objects::isNull) ? null : values;
  }

  static String name(Schema schema, int column) {
    return '"' + schema.name(column) + '"';
  }

  static String first(Schema schema, List<Integer> key) {
    return name(schema, key.getFirst());
  }

  static String[] rest(Schema schema, List<Integer> key) {
    return key.stream().skip(1).map(column -> name(schema, column)).toArray(String[]::new);
  }

  /// A row's key; or values from several rows, which may be no row's. Null if it met a null.
  List<Object> drawKey(Random random) {
    boolean mixes = random.nextInt(4) == 0;
    int row = random.nextInt(rows.size());
    List<Object> values = new ArrayList<>();
    for (int column : key) {
      values.add(rows.get(mixes ? random.nextInt(rows.size()) : row).get(column));
    }
    return values.contains(null) ? null : values;
  }

  void addKey(Cursor cursor, List<Object> values) {
    for (int i = 0; i < key.size(); i++) {
      DataType type = schema.type(key.get(i));
      Object value = values.get(i);
      switch (type.kind()) {
        case DECIMAL -> cursor.addDecimalKey(new BigDecimal((BigInteger) value, type.scale()));
        case DATE -> cursor.addDateKey(type.unit().toDays((Long) value));
        case TIME -> cursor.addTimeKey((Long) value, type.unit());
        case TIMESTAMP -> cursor.addTimestampKey((Long) value, type.unit());
        case UTF8, BINARY, UUID -> {
          byte[] bytes = ObjectWriter.bytes(value);
          cursor.addKey(MemorySegment.ofArray(bytes), 0, bytes.length);
        }
        default -> cursor.addKey((Long) value);
      }
    }
  }

  static void addTo(InList list, DataType type, Object value) {
    switch (type.kind()) {
      case U64 -> list.addDecimal(new BigDecimal(Long.toUnsignedString((Long) value)));
      case DECIMAL -> list.addDecimal(new BigDecimal((BigInteger) value, type.scale()));
      case DATE -> list.addDate(type.unit().toDays((Long) value));
      case TIME -> list.addTime((Long) value, type.unit());
      case TIMESTAMP -> list.addTimestamp((Long) value, type.unit());
      case UTF8 -> list.addString(new String(ObjectWriter.bytes(value), UTF_8));
      case BINARY -> {
        byte[] bytes = ObjectWriter.bytes(value);
        list.addBytes(MemorySegment.ofArray(bytes), 0, bytes.length);
      }
      case UUID -> {
        ByteBuffer halves = ByteBuffer.wrap(ObjectWriter.bytes(value));
        list.addUuid(halves.getLong(), halves.getLong());
      }
      default -> list.addLong((Long) value);
    }
  }

  @Override
  public String toString() {
    return "%d rows of %s in %d files, keyed by %s"
        .formatted(rows.size(), schema, files.size(), key);
  }
}
