package dev.eddy.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.data.Schema;
import dev.eddy.testkit.model.Specimen;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.roaringbitmap.RoaringBitmap;

/// Random tables, out through Arrow and back in.
@Tag("slow")
class ArrowProperties {
  @Provide
  Arbitrary<Specimen.Recipe> tables() {
    return Specimen.recipes(true);
  }

  @Provide
  Arbitrary<Specimen.Recipe> writableTables() {
    return Specimen.recipes(false).filter(recipe -> recipe.origin() == Specimen.Origin.WRITTEN);
  }

  private static ArrowReader export(Cursor cursor, BufferAllocator allocator, Random random) {
    ArrowCursor reader =
        random.nextBoolean()
            ? ArrowCursor.of(cursor, allocator)
            : ArrowCursor.withoutViews(cursor, allocator);
    if (random.nextBoolean()) {
      return reader;
    }
    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
      reader.exportTo(stream);
      return Data.importArrayStream(allocator, stream);
    }
  }

  private static Cursor start(Cursor cursor, long rowCount, long seed) {
    Random random = Specimen.seeded(seed);
    long[] some = rowCount == 0 ? new long[0] : random.longs(rowCount, 0, rowCount).toArray();
    return switch (random.nextInt(4)) {
      case 0 -> cursor.take(some, some.length);
      case 1 -> {
        RoaringBitmap rows = new RoaringBitmap();
        for (long row : some) {
          rows.add((int) row);
        }
        yield cursor.setRows(rows).execute();
      }
      default -> cursor.execute();
    };
  }

  @Property(tries = 400, seed = "1")
  void batchesHoldTheCursorsRowsEvenAfterTheEngineCloses(@ForAll("tables") Specimen.Recipe recipe)
      throws IOException {
    Random random = Specimen.seeded(recipe.seed());
    try (BufferAllocator allocator = new RootAllocator()) {
      List<ArrowRecordBatch> kept = new ArrayList<>();
      List<Object> expected;
      Schema schema;
      org.apache.arrow.vector.types.pojo.Schema arrowSchema;
      try (Eddy eddy =
          Eddy.builder()
              .simd(false)
              .cacheLimit(random.nextInt(2) << 20)
              .batchRows(random.nextBoolean() ? 150 : 4096)
              .splitRows(random.nextInt(2) * 200)
              .parallelism(random.nextInt(1, 3))
              .build()) {
        Table table = eddy.open(MemorySegment.ofArray(recipe.make().file()));
        Select all = table.select();
        Cursor cursor = all.prepare().cursor();
        schema = cursor.schema();
        expected = ArrowRows.of(start(cursor, table.rowCount(), recipe.seed()));
        try (ArrowReader reader =
            export(start(cursor, table.rowCount(), recipe.seed()), allocator, random)) {
          arrowSchema = reader.getVectorSchemaRoot().getSchema();
          while (reader.loadNextBatch()) {
            kept.add(new VectorUnloader(reader.getVectorSchemaRoot()).getRecordBatch());
          }
        }
        // This would overwrite whatever had only been borrowed.
        ArrowRows.of(all.reverse().prepare().cursor().execute());
        ArrowRows.of(cursor.clearRows().execute(table.rowCount() / 3, Long.MAX_VALUE));
      }
      List<Object> actual = new ArrayList<>();
      try (VectorSchemaRoot root = VectorSchemaRoot.create(arrowSchema, allocator)) {
        for (ArrowRecordBatch batch : kept) {
          try (batch) {
            new VectorLoader(root).load(batch);
          }
          actual.addAll(ArrowRows.of(root, schema));
        }
      }
      assertThat(actual).isEqualTo(expected);
    }
  }

  @Property(tries = 150, seed = "1")
  void aWriterTakesWhatACursorGives(@ForAll("writableTables") Specimen.Recipe recipe)
      throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        Eddy eddy = Eddy.builder().simd(false).batchRows(100).build()) {
      Table table = eddy.open(MemorySegment.ofArray(recipe.make().file()));
      Cursor cursor = table.select().prepare().cursor();
      ByteArrayOutputStream file = new ByteArrayOutputStream();
      try (ArrowReader reader =
              export(cursor.execute(), allocator, Specimen.seeded(recipe.seed()));
          TableWriter writer =
              eddy.write(Channels.newChannel(file), ArrowBatches.schemaOf(reader)).open()) {
        assertThat(ArrowBatches.append(writer, reader)).isEqualTo(table.rowCount());
        writer.commit();
      }
      Table copy = eddy.open(MemorySegment.ofArray(file.toByteArray()));
      assertThat(copy.schema()).isEqualTo(table.schema());
      assertThat(ArrowRows.of(copy.select().prepare().cursor().execute()))
          .isEqualTo(ArrowRows.of(cursor.execute()));
    }
  }
}
