package dev.eddy.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// A table shaped like the one in upstream's benchmark of its executors: a `lineitem` whose dates
/// rise with the row.
final class Shipments implements GeneratedTable {
  private static final int LAST_DAY = 2554;
  private static final int NOISE_DAYS = 45;
  private static final List<String> FLAGS = List.of("A", "N", "R");
  private static final List<String> MODES =
      List.of("AIR", "FOB", "MAIL", "RAIL", "REG AIR", "SHIP", "TRUCK");

  private final long rowCount;
  private final Dice dice = new Dice(3);
  private long next;

  Shipments(double scale) {
    rowCount = Math.round((1 << 21) * scale);
  }

  @Override
  public Schema schema() {
    return new Schema(
        List.of(
            Field.notNullable("l_orderkey", MinorType.BIGINT.getType()),
            Field.notNullable("l_partkey", MinorType.BIGINT.getType()),
            Field.notNullable("l_quantity", MinorType.BIGINT.getType()),
            Field.notNullable("l_extendedprice", MinorType.FLOAT8.getType()),
            Field.notNullable("l_discount", MinorType.FLOAT8.getType()),
            Field.notNullable("l_shipdate", MinorType.INT.getType()),
            Field.notNullable("l_returnflag", MinorType.VARCHAR.getType()),
            Field.notNullable("l_shipmode", MinorType.VARCHAR.getType()),
            Field.notNullable("l_comment", MinorType.VARCHAR.getType())));
  }

  @Override
  public long rowCount() {
    return rowCount;
  }

  @Override
  public void fill(VectorSchemaRoot batch, int rows) {
    for (int row = 0; row < rows; row++, next++) {
      long quantity = 1 + dice.below(50);
      long day = next * LAST_DAY / rowCount + dice.below(2 * NOISE_DAYS + 1) - NOISE_DAYS;
      ((BigIntVector) batch.getVector(0)).setSafe(row, next / 4 * 2 + 1);
      ((BigIntVector) batch.getVector(1)).setSafe(row, 1 + dice.below(199_999));
      ((BigIntVector) batch.getVector(2)).setSafe(row, quantity);
      ((Float8Vector) batch.getVector(3))
          .setSafe(row, (double) (quantity * (900 + dice.below(99_100))) / 100);
      ((Float8Vector) batch.getVector(4)).setSafe(row, dice.below(11) / 100.0);
      ((IntVector) batch.getVector(5)).setSafe(row, Math.clamp(day, 0, LAST_DAY));
      setText(batch, 6, row, FLAGS.get(dice.below(FLAGS.size())));
      setText(batch, 7, row, MODES.get(dice.below(MODES.size())));
      setText(batch, 8, row, twelveHexDigits() + twelveHexDigits());
    }
  }

  private String twelveHexDigits() {
    return HexFormat.of().toHexDigits(dice.below(1L << 48), 12);
  }

  private static void setText(VectorSchemaRoot batch, int column, int row, String text) {
    ((VarCharVector) batch.getVector(column)).setSafe(row, text.getBytes(UTF_8));
  }
}
