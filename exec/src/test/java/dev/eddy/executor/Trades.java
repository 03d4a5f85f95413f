package dev.eddy.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.layout.ChunkedLayout;
import dev.eddy.io.layout.FlatLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.io.layout.ZonedLayout;
import dev.eddy.testkit.tables.NormalForm;
import dev.vortex.api.Session;
import dev.vortex.api.VortexWriter;
import dev.vortex.arrow.ArrowAllocation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// A table written by the Rust reference, each of whose values is a function of its row.
///
/// `id` is the row. `symbol` gets a dictionary. `noise` does not compress, and lies in five
/// segments. `marker` is 500 in a few rows of the third of those, and either side of 500 in every
/// zone.
final class Trades {
  static final int CHUNK_ROWS = 131_072;
  static final int ROWS = 4 * CHUNK_ROWS + 20_001;
  static final int FIRST_MARKED = 2 * CHUNK_ROWS + 500;
  static final int MARKED = 100;
  private static final List<String> SYMBOLS =
      List.of("ACME", "BOLT", "CRANE AND WINCH LIMITED", "DYNE", "EDDY", "FLUX", "GRID");

  private static Path file;

  private Trades() {}

  static long noise(long row) {
    return new SplittableRandom(row).nextLong();
  }

  static String symbol(long row) {
    return SYMBOLS.get(Math.floorMod(noise(row), SYMBOLS.size()));
  }

  static long size(long row) {
    return noise(row) >>> 54;
  }

  static Double price(long row) {
    return row % 11 == 0 ? null : (double) Math.floorMod(noise(row) >> 8, 100_000) / 100;
  }

  static String note(long row) {
    return "order " + row + (row % 97 == 0 ? " needs special care" : " as usual");
  }

  static long marker(long row) {
    return row >= FIRST_MARKED && row < FIRST_MARKED + MARKED ? 500 : (noise(row) & 1) * 1000;
  }

  static List<Long> rowsWhere(LongPredicate test) {
    return LongStream.range(0, ROWS).filter(test).boxed().toList();
  }

  /// The row numbers of the rest of an execution.
  static List<Long> rowsOf(Cursor cursor) {
    List<Long> rows = new ArrayList<>();
    while (cursor.next()) {
      addRows(cursor.batch(), rows);
    }
    return rows;
  }

  static void addRows(Batch batch, List<Long> rows) {
    assertThat(batch.rowCount()).isPositive();
    for (int row = 0; row < batch.rowCount(); row++) {
      rows.add(batch.rowIndex(row));
    }
  }

  /// Checks a batch of all columns against the rows that it claims to hold.
  static void checkValues(Batch batch) {
    for (int i = 0; i < batch.rowCount(); i++) {
      long row = batch.rowIndex(i);
      Double price = batch.column(3).isNull(i) ? null : batch.doubles(3).get(i);
      boolean right =
          batch.longs(0).get(i) == row
              && batch.strings(1).contentEquals(i, symbol(row))
              && batch.longs(2).get(i) == size(row)
              && Objects.equals(price, price(row))
              && batch.longs(4).get(i) == noise(row)
              && batch.longs(5).get(i) == marker(row)
              && batch.strings(6).contentEquals(i, note(row));
      if (!right) {
        throw new AssertionError("row " + row + " is " + NormalForm.of(batch, i));
      }
    }
  }

  static byte[] bytes() {
    try {
      return Files.readAllBytes(file());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Written once for each JVM.
  static synchronized Path file() {
    if (file == null) {
      try {
        Path created = Files.createTempFile("trades", ".vortex");
        created.toFile().deleteOnExit();
        write(created);
        file = created;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return file;
  }

  private static void write(Path target) throws IOException {
    ArrowType i64 = new ArrowType.Int(64, true);
    Schema schema =
        new Schema(
            List.of(
                Field.notNullable("id", i64),
                Field.notNullable("symbol", ArrowType.Utf8.INSTANCE),
                Field.notNullable("size", i64),
                Field.nullable("price", new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE)),
                Field.notNullable("noise", i64),
                Field.notNullable("marker", i64),
                Field.notNullable("note", ArrowType.Utf8.INSTANCE)));
    BufferAllocator allocator = ArrowAllocation.rootAllocator();
    try (VortexWriter writer =
            VortexWriter.create(
                Session.create(), target.toUri().toString(), schema, Map.of(), allocator);
        VectorSchemaRoot table = VectorSchemaRoot.create(schema, allocator);
        ArrowArray exported = ArrowArray.allocateNew(allocator);
        ArrowSchema exportedSchema = ArrowSchema.allocateNew(allocator)) {
      for (int row = 0; row < ROWS; row++) {
        ((BigIntVector) table.getVector(0)).setSafe(row, row);
        ((VarCharVector) table.getVector(1))
            .setSafe(row, symbol(row).getBytes(StandardCharsets.UTF_8));
        ((BigIntVector) table.getVector(2)).setSafe(row, size(row));
        if (price(row) != null) {
          ((Float8Vector) table.getVector(3)).setSafe(row, price(row));
        }
        ((BigIntVector) table.getVector(4)).setSafe(row, noise(row));
        ((BigIntVector) table.getVector(5)).setSafe(row, marker(row));
        ((VarCharVector) table.getVector(6))
            .setSafe(row, note(row).getBytes(StandardCharsets.UTF_8));
      }
      table.setRowCount(ROWS);
      Data.exportVectorSchemaRoot(allocator, table, null, exported, exportedSchema);
      writer.writeBatch(exported.memoryAddress(), exportedSchema.memoryAddress());
    }
  }

  /// The segments of a column that has no dictionary, in row order.
  static List<Segment> segments(Table table, String column) {
    return Internals.file(table)
        .readMetadata(root -> {
          Layout zoned = ((StructLayout) root).field(table.schema().indexOf(column));
          ChunkedLayout chunks = (ChunkedLayout) ((ZonedLayout) zoned).data();
          return IntStream.range(0, chunks.chunkCount())
              .mapToObj(i -> ((FlatLayout) chunks.chunk(i)).segment())
              .toList();
        });
  }
}
