package dev.eddy.testkit.model;

import dev.eddy.Table;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.Question;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.tables.Results;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/// A table as lists of the objects of [Values].
public record Model(Fields fields, List<List<Object>> columns) {
  /// The name of a generated table's first column, whose values are distinct or null.
  public static final String KEY = "key";

  private static final List<Type> KEY_TYPES =
      List.of(Type.I16, Type.U32, Type.I64, Type.U64, Type.UTF8, Type.UUID);

  /// Its columns are sorted, clustered or neither, and it may be sorted by two of them together.
  ///
  /// @param writable whether to keep to the types that Eddy's writer takes
  public static Model random(Random random, int rows, int width, boolean writable) {
    Type keyType =
        Values.pick(KEY_TYPES.subList(rows < 20_000 ? 0 : 1, KEY_TYPES.size()), random)
            .withNullability(random.nextInt(4) == 0);
    List<String> names = new ArrayList<>(List.of(KEY));
    List<Type> types = new ArrayList<>(List.of(keyType));
    List<List<Object>> columns = new ArrayList<>();
    columns.add(arranged(keyType, keys(keyType, rows, random), random));
    while (columns.size() <= width) {
      Type type = Values.type(random, 2);
      if (!writable || isWritable(type)) {
        names.add("c" + columns.size());
        types.add(type);
        columns.add(arranged(type, Values.column(type, rows, random), random));
      }
    }
    Model model = new Model(new Fields(names, types), columns);
    return width > 1 && random.nextInt(4) == 0 ? model.sortedBy(1, 2) : model;
  }

  private static boolean isWritable(Type type) {
    return switch (type.kind()) {
      // Generated times need not lie within a day.
      case MAP, VARIANT, TIME -> false;
      case STRUCT -> type.fields().types().stream().allMatch(Model::isWritable);
      case LIST, FIXED_SIZE_LIST -> isWritable(type.element());
      default -> type.extension() == null;
    };
  }

  private static List<Object> keys(Type type, int rows, Random random) {
    long first = random.nextBoolean() ? random.nextInt(-50, 50) : random.nextLong();
    int gap = random.nextInt(1, 4);
    String prefix = Values.text(random);
    List<Object> keys = new ArrayList<>();
    for (int row = 0; row < rows; row++) {
      long number = first + (long) row * gap + random.nextInt(gap);
      Object key =
          switch (type.kind()) {
            case UTF8 -> prefix + number;
            case UUID -> HexFormat.of().toHexDigits(number);
            default -> Values.wrap(type, number);
          };
      keys.add(type.isNullable() && random.nextInt(20) == 0 ? null : key);
    }
    Collections.shuffle(keys, random);
    return keys;
  }

  private static List<Object> arranged(Type type, List<Object> values, Random random) {
    int arrangement = random.nextInt(10);
    if (arrangement > 4 || !Question.isOrdered(type)) {
      return values;
    }
    Comparator<Object> order = Question.order(type);
    List<Object> sorted = new ArrayList<>(values);
    sorted.sort(random.nextBoolean() ? Comparator.nullsFirst(order) : Comparator.nullsLast(order));
    // Clustered, or sorted but for one pair: what a search must not take for sorted.
    for (int swaps = arrangement == 0 ? sorted.size() : arrangement == 1 ? 1 : 0;
        swaps > 0 && sorted.size() > 1;
        swaps--) {
      int row = random.nextInt(sorted.size() - 1);
      Collections.swap(sorted, row, Math.min(sorted.size() - 1, row + random.nextInt(1, 9)));
    }
    return random.nextInt(6) == 0 ? sorted.reversed() : sorted;
  }

  private Model sortedBy(int... keys) {
    Comparator<Integer> order = (_, _) -> 0;
    for (int key : keys) {
      if (Question.isOrdered(fields.type(key))) {
        order =
            order.thenComparing(
                columns.get(key)::get, Comparator.nullsLast(Question.order(fields.type(key))));
      }
    }
    List<Integer> rows = IntStream.range(0, rowCount()).boxed().sorted(order).toList();
    return new Model(
        fields, columns.stream().map(column -> rows.stream().map(column::get).toList()).toList());
  }

  /// Some columns of a file, as a scan with no filter reads them.
  public static Model read(Table table, List<String> names) {
    List<Type> types =
        names.stream()
            .map(name -> Type.of(table.schema().type(table.schema().indexOf(name))))
            .toList();
    return new Model(
        new Fields(names, types), names.stream().map(name -> Results.values(table, name)).toList());
  }

  public int rowCount() {
    return columns.getFirst().size();
  }

  public Model rows(int from, int to) {
    return new Model(fields, columns.stream().map(column -> column.subList(from, to)).toList());
  }

  Model without(int column) {
    List<Integer> kept =
        IntStream.range(0, fields.size()).filter(i -> i != column).boxed().toList();
    return new Model(
        new Fields(
            kept.stream().map(fields::name).toList(), kept.stream().map(fields::type).toList()),
        kept.stream().map(columns::get).toList());
  }

  /// Each column, and each field within one.
  List<Term> terms() {
    List<Term> terms = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Type type = fields.type(i);
      Object[] values = columns.get(i).stream().map(value -> Plain.of(type, value)).toArray();
      addWithFields(Term.of(quoted(fields.name(i)), type, row -> values[row]), terms);
    }
    return terms;
  }

  private static void addWithFields(Term term, List<Term> terms) {
    terms.add(term);
    for (int i = 0; term.type().shape() == Shape.STRUCT && i < term.type().fields().size(); i++) {
      int field = i;
      Fields inner = term.type().fields();
      addWithFields(
          Term.of(
              term.sql() + "." + quoted(inner.name(i)),
              inner.type(i),
              row -> term.at(row) instanceof List<?> parts ? parts.get(field) : null),
          terms);
    }
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  @Override
  public String toString() {
    return rowCount() + " rows of " + Type.struct(fields) + (rowCount() > 12 ? "" : " " + columns);
  }
}
