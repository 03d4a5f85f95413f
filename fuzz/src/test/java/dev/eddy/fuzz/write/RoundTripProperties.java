package dev.eddy.fuzz.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.data.DataType;
import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.testkit.reference.ReferenceReader;
import dev.eddy.testkit.write.ObjectReader;
import dev.eddy.testkit.write.RandomTable;
import dev.eddy.testkit.write.RoundTrip;
import dev.eddy.testkit.write.WrittenFiles;
import dev.vortex.api.DataSource;
import dev.vortex.api.Expression;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/// Eddy writes random tables; Eddy and the Rust reference must both read back the same bits, with
/// and without filters.
class RoundTripProperties {
  @Property(seed = "1", tries = 40, shrinking = ShrinkingMode.OFF)
  void withTheCompressorsChoice(@ForAll long seed) throws IOException {
    check(seed, null);
  }

  @Property(seed = "1", tries = 45, shrinking = ShrinkingMode.OFF)
  void withEachSchemeForced(@ForAll long seed, @ForAll Scheme scheme) throws IOException {
    check(seed, scheme);
  }

  @Tag("slow")
  @Property(seed = "1", tries = 400, shrinking = ShrinkingMode.OFF)
  void atLength(@ForAll long seed, @ForAll Scheme scheme, @ForAll boolean forced)
      throws IOException {
    check(seed, forced ? scheme : null);
  }

  /// [LiveRoundTrips] has the reference read such files.
  @Property(seed = "1", tries = 20, shrinking = ShrinkingMode.OFF)
  void withMaps(@ForAll long seed, @ForAll Scheme scheme, @ForAll boolean forced)
      throws IOException {
    Random random = new Random(seed);
    RandomTable expected = RandomTable.ofMaps(random);
    Path file = Files.createTempFile("round-trip", ".vortex");
    try (Eddy eddy = Eddy.builder().simd(false).build()) {
      RoundTrip.write(eddy, expected, file, forced ? scheme : null, random);
      RoundTrip.checkRows(eddy, file, expected);
    } finally {
      Files.delete(file);
    }
  }

  private static void check(long seed, Scheme forced) throws IOException {
    Random random = new Random(seed);
    RandomTable expected = RandomTable.of(random);
    Path file = Files.createTempFile("round-trip", ".vortex");
    try (Eddy eddy = Eddy.builder().simd(false).build()) {
      RoundTrip.write(eddy, expected, file, forced, random);
      assertThat(eddy.memoryUsed()).isZero();
      try (Table table = eddy.open(file)) {
        assertThat(table.schema()).isEqualTo(expected.schema());
        assertThat(WrittenFiles.verify(table).problems()).isEmpty();
        DataSource reference = ReferenceReader.open(file);
        for (int column = 0; column < expected.schema().size(); column++) {
          try {
            checkColumn(table, reference, column, expected.columns().get(column), random);
          } catch (AssertionError | IOException | RuntimeException e) {
            throw new AssertionError(
                "%d rows of %s as %s"
                    .formatted(
                        expected.rowCount(),
                        table.schema().type(column),
                        WrittenFiles.describe(table, column)),
                e);
          }
        }
      }
    } finally {
      Files.delete(file);
    }
  }

  private static void checkColumn(
      Table table, DataSource reference, int column, List<Object> values, Random random)
      throws IOException {
    String name = table.schema().name(column);
    DataType type = table.schema().type(column);
    try (Cursor cursor = table.select(name).prepare().cursor()) {
      RoundTrip.assertSame("Eddy", ObjectReader.read(cursor.execute(), 0), values);
    }
    // The reference's binding cannot return UUIDs; its equality filter checks those.
    if (!type.toString().contains("uuid") && !hasNullableStructInStrictOne(type)) {
      RoundTrip.assertSame(
          "the reference", ReferenceReader.read(reference, name, type, Optional.empty()), values);
    }
    List<Object> present =
        values.stream().filter(value -> value != null && !(value instanceof List)).toList();
    List<Filter.Operator> operators = new ArrayList<>(List.of(Filter.Operator.values()));
    operators.addAll(
        Collections.nCopies(
            type.kind() == Kind.UTF8 || type.kind() == Kind.BINARY ? 8 : 0, Filter.Operator.EQ));
    for (Filter.Operator operator : present.isEmpty() ? List.<Filter.Operator>of() : operators) {
      Filter filter = new Filter(name, type, operator, present.get(random.nextInt(present.size())));
      RoundTrip.assertSame(
          "Eddy, " + filter, filter.rowsByEddy(table), filter.expectedRows(values, false));
      Optional<Expression> expression = filter.forReference();
      if (expression.isPresent()) {
        RoundTrip.assertSame(
            "the reference, " + filter,
            ReferenceReader.read(reference, "row", DataType.i64(), expression),
            filter.expectedRows(values, true));
      }
    }
  }

  /// The reference of 0.76 can fail to return this shape, from its own files too; 0.95 returns it.
  private static boolean hasNullableStructInStrictOne(DataType type) {
    return type.kind() == Kind.STRUCT
        && IntStream.range(0, type.fields().size())
            .mapToObj(type.fields()::type)
            .anyMatch(field ->
                (!type.isNullable() && field.isNullable() && field.kind() == Kind.STRUCT)
                    || hasNullableStructInStrictOne(field));
  }

  /// Names the first difference, since the lists are long.
}
