package dev.eddy.testkit.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.Schema;
import dev.eddy.testkit.tables.NormalForm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.DoubleConsumer;
import java.util.function.ToLongBiFunction;
import java.util.regex.Pattern;

/// An input, written as a Vortex file and opened again.
public final class Converted implements AutoCloseable {
  private static final Pattern DOUBLE_BITS = Pattern.compile("\"0x(\\p{XDigit}{16})\"");

  private final Eddy eddy = Eddy.builder().simd(false).ioUring(false).build();
  private final Table table;

  public Converted(Path folder, Schema schema, ToLongBiFunction<TableWriter, DoubleConsumer> copy) {
    Path file = folder.resolve(UUID.randomUUID() + ".vortex");
    List<Double> progress = new ArrayList<>();
    try (TableWriter writer = eddy.write(file, schema).open()) {
      long rows = copy.applyAsLong(writer, progress::add);
      writer.commit();
      table = eddy.open(file);
      assertThat(table.rowCount()).isEqualTo(rows);
      assertThat(table.schema()).isEqualTo(schema);
      assertThat(progress).isSorted().allMatch(share -> share >= 0 && share <= 1);
      assertThat(rows == 0 || !progress.isEmpty()).as("progress was reported").isTrue();
    } catch (RuntimeException | AssertionError e) {
      eddy.close();
      throw e;
    }
  }

  /// A copy, in `folder`, of a resource that lies beside the class `test`.
  public static Path resource(Class<?> test, String name, Path folder) throws IOException {
    try (InputStream bytes = test.getResourceAsStream(name)) {
      return Files.write(folder.resolve(name), bytes.readAllBytes());
    }
  }

  public Schema schema() {
    return table.schema();
  }

  public Cursor scan() {
    return table.select().prepare().cursor().execute();
  }

  /// Rows as JSON, with doubles in decimal.
  public List<String> rows() {
    return NormalForm.rows(scan()).stream()
        .map(row ->
            DOUBLE_BITS
                .matcher(row)
                .replaceAll(bits ->
                    Double.toString(
                        Double.longBitsToDouble(Long.parseUnsignedLong(bits.group(1), 16)))))
        .toList();
  }

  @Override
  public void close() {
    eddy.close();
  }
}
