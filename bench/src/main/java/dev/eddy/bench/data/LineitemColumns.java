package dev.eddy.bench.data;

import dev.eddy.ColumnData;
import dev.eddy.TableWriter;
import dev.eddy.bench.checksum.ArrowSums;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import io.trino.tpch.LineItem;
import java.lang.foreign.MemorySegment;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/// Hands the columns of [LineitemFile] to Eddy's writer.
public final class LineitemColumns {
  public static final Schema SCHEMA = schema();

  private LineitemColumns() {}

  private static Schema schema() {
    Schema.Builder schema = Schema.builder();
    for (String name : LineitemFile.columnNames()) {
      schema.add(
          name,
          LineitemFile.isText(name)
              ? DataType.utf8()
              : name.endsWith("key")
                  ? DataType.i64()
                  : name.endsWith("number")
                      ? DataType.i32()
                      : name.endsWith("date") ? DataType.date() : DataType.decimal(15, 2));
    }
    return schema.build();
  }

  /// Views of the batch's own buffers.
  public static ColumnData[] of(VectorSchemaRoot batch) {
    return batch.getFieldVectors().stream().map(LineitemColumns::of).toArray(ColumnData[]::new);
  }

  private static ColumnData of(FieldVector vector) {
    MemorySegment data = ArrowSums.segment(vector.getDataBuffer());
    return switch (vector) {
      case VarCharVector _ -> ColumnData.strings(ArrowSums.segment(vector.getOffsetBuffer()), data);
      case DecimalVector _ -> ColumnData.decimals(data, DecimalVector.TYPE_WIDTH);
      default -> ColumnData.values(data);
    };
  }

  public static void addRow(TableWriter writer, LineItem item) {
    writer
        .setLong(0, item.getOrderKey())
        .setLong(1, item.getPartKey())
        .setLong(2, item.getSupplierKey())
        .setLong(3, item.getLineNumber())
        .setDecimal(4, item.getQuantity(), 0)
        .setDecimal(5, item.getExtendedPriceInCents(), 2)
        .setDecimal(6, item.getDiscountPercent(), 2)
        .setDecimal(7, item.getTaxPercent(), 2)
        .setString(8, item.getReturnFlag())
        .setString(9, item.getStatus())
        .setDate(10, item.getShipDate())
        .setDate(11, item.getCommitDate())
        .setDate(12, item.getReceiptDate())
        .setString(13, item.getShipInstructions())
        .setString(14, item.getShipMode())
        .setString(15, item.getComment())
        .endRow();
  }
}
