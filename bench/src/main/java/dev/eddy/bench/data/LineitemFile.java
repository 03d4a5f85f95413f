package dev.eddy.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.vortex.api.Session;
import dev.vortex.api.VortexWriter;
import dev.vortex.arrow.ArrowAllocation;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// TPC-H's `lineitem` table, written by the Rust reference with its default settings.
public final class LineitemFile {
  private static final int BATCH_ROWS = 65_536;

  private static final List<Column> COLUMNS =
      List.of(
          i64("l_orderkey", LineItem::getOrderKey),
          i64("l_partkey", LineItem::getPartKey),
          i64("l_suppkey", LineItem::getSupplierKey),
          i32("l_linenumber", LineItem::getLineNumber),
          hundredths("l_quantity", item -> item.getQuantity() * 100),
          hundredths("l_extendedprice", LineItem::getExtendedPriceInCents),
          hundredths("l_discount", LineItem::getDiscountPercent),
          hundredths("l_tax", LineItem::getTaxPercent),
          text("l_returnflag", LineItem::getReturnFlag),
          text("l_linestatus", LineItem::getStatus),
          date("l_shipdate", LineItem::getShipDate),
          date("l_commitdate", LineItem::getCommitDate),
          date("l_receiptdate", LineItem::getReceiptDate),
          text("l_shipinstruct", LineItem::getShipInstructions),
          text("l_shipmode", LineItem::getShipMode),
          text("l_comment", LineItem::getComment));

  private static final Schema SCHEMA =
      new Schema(COLUMNS.stream().map(c -> Field.notNullable(c.name(), c.type())).toList());

  private interface Setter {
    void set(FieldVector vector, int row, LineItem item);
  }

  private record Column(String name, ArrowType type, Setter setter) {}

  private LineitemFile() {}

  public static List<String> columnNames() {
    return COLUMNS.stream().map(Column::name).toList();
  }

  public static boolean isText(String column) {
    return COLUMNS.get(columnNames().indexOf(column)).type() instanceof ArrowType.Utf8;
  }

  /// Writes `batches` with the reference, and hands each to `done` once the writer has it.
  public static void write(
      Path file, Iterator<VectorSchemaRoot> batches, Consumer<VectorSchemaRoot> done)
      throws IOException {
    BufferAllocator allocator = ArrowAllocation.rootAllocator();
    String uri = file.toUri().toString();
    try (VortexWriter writer =
        VortexWriter.create(Session.create(), uri, SCHEMA, Map.of(), allocator)) {
      while (batches.hasNext()) {
        VectorSchemaRoot batch = batches.next();
        try (ArrowArray exported = ArrowArray.allocateNew(allocator);
            ArrowSchema exportedSchema = ArrowSchema.allocateNew(allocator)) {
          Data.exportVectorSchemaRoot(allocator, batch, null, exported, exportedSchema);
          writer.writeBatch(exported.memoryAddress(), exportedSchema.memoryAddress());
        } finally {
          done.accept(batch);
        }
      }
    }
  }

  /// Generates each batch when it is asked for, in fresh buffers: the reference's writer keeps the
  /// ones that it is given. The caller closes them.
  public static Iterator<VectorSchemaRoot> batches(double scale) {
    Iterator<LineItem> items = new LineItemGenerator(scale, 1, 1).iterator();
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return items.hasNext();
      }

      @Override
      public VectorSchemaRoot next() {
        VectorSchemaRoot batch = VectorSchemaRoot.create(SCHEMA, ArrowAllocation.rootAllocator());
        fill(batch, items);
        return batch;
      }
    };
  }

  private static void fill(VectorSchemaRoot batch, Iterator<LineItem> items) {
    int row = 0;
    for (; row < BATCH_ROWS && items.hasNext(); row++) {
      LineItem item = items.next();
      for (int column = 0; column < COLUMNS.size(); column++) {
        COLUMNS.get(column).setter().set(batch.getVector(column), row, item);
      }
    }
    batch.setRowCount(row);
  }

  private static Column i64(String name, ToLongFunction<LineItem> value) {
    return new Column(
        name,
        new ArrowType.Int(64, true),
        (vector, row, item) -> ((BigIntVector) vector).setSafe(row, value.applyAsLong(item)));
  }

  private static Column i32(String name, ToIntFunction<LineItem> value) {
    return new Column(
        name,
        new ArrowType.Int(32, true),
        (vector, row, item) -> ((IntVector) vector).setSafe(row, value.applyAsInt(item)));
  }

  private static Column hundredths(String name, ToLongFunction<LineItem> unscaled) {
    return new Column(
        name,
        new ArrowType.Decimal(15, 2, 128),
        (vector, row, item) -> ((DecimalVector) vector).setSafe(row, unscaled.applyAsLong(item)));
  }

  private static Column date(String name, ToIntFunction<LineItem> epochDay) {
    return new Column(
        name,
        new ArrowType.Date(DateUnit.DAY),
        (vector, row, item) -> ((DateDayVector) vector).setSafe(row, epochDay.applyAsInt(item)));
  }

  private static Column text(String name, Function<LineItem, String> value) {
    return new Column(
        name,
        ArrowType.Utf8.INSTANCE,
        (vector, row, item) ->
            ((VarCharVector) vector).setSafe(row, value.apply(item).getBytes(UTF_8)));
  }
}
