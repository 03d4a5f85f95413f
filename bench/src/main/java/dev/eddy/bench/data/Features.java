package dev.eddy.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/// A made-up feature store: an unsorted id, 100 features and an embedding. The features are scores,
/// counts, amounts and rare events, in turn.
public final class Features implements GeneratedTable {
  private static final int FEATURES = 100;
  private static final int DIMENSIONS = 64;

  /// What a lookup returns: every fifth feature, and the embedding.
  public static final List<String> WANTED =
      Stream.concat(
              IntStream.range(0, FEATURES / 5).mapToObj(i -> "f" + 5 * i), Stream.of("embedding"))
          .toList();

  private final long rowCount;
  private final Dice dice = new Dice(2);
  private long nextRow;

  Features(double scale) {
    rowCount = Math.round(2_000_000 * scale);
  }

  /// Sets `id` to that of a row. Past the last row, these are ids that the table lacks.
  public static StringBuilder id(long row, StringBuilder id) {
    id.setLength(0);
    id.append("u-");
    long bits = Dice.mix(row + 1);
    for (int shift = 60; shift >= 0; shift -= 4) {
      id.append(Character.forDigit((int) (bits >>> shift) & 15, 16));
    }
    return id;
  }

  @Override
  public Schema schema() {
    ArrowType f32 = MinorType.FLOAT4.getType();
    List<Field> fields = new ArrayList<>();
    fields.add(Field.notNullable("id", MinorType.VARCHAR.getType()));
    IntStream.range(0, FEATURES).forEach(i -> fields.add(Field.notNullable("f" + i, f32)));
    FieldType list = FieldType.notNullable(ArrowType.List.INSTANCE);
    fields.add(new Field("embedding", list, List.of(Field.notNullable("item", f32))));
    return new Schema(fields);
  }

  @Override
  public long rowCount() {
    return rowCount;
  }

  @Override
  public void fill(VectorSchemaRoot batch, int rows) {
    VarCharVector ids = (VarCharVector) batch.getVector(0);
    ListVector embeddings = (ListVector) batch.getVector(FEATURES + 1);
    Float4Vector elements = (Float4Vector) embeddings.getDataVector();
    StringBuilder id = new StringBuilder();
    for (int row = 0; row < rows; row++) {
      ids.setSafe(row, id(nextRow++, id).toString().getBytes(UTF_8));
      int first = embeddings.startNewValue(row);
      for (int i = 0; i < DIMENSIONS; i++) {
        float up = dice.fraction();
        elements.setSafe(first + i, up - dice.fraction());
      }
      embeddings.endValue(row, DIMENSIONS);
    }
    for (int feature = 0; feature < FEATURES; feature++) {
      Float4Vector values = (Float4Vector) batch.getVector(feature + 1);
      for (int row = 0; row < rows; row++) {
        values.setSafe(row, value(feature, dice));
      }
    }
  }

  static float value(int feature, Dice dice) {
    return switch (feature % 4) {
      case 0 -> dice.fraction();
      case 1 -> dice.below(1 + dice.below(200));
      case 2 -> dice.below(100_000) / 100f;
      default -> dice.below(10) == 0 ? dice.fraction() : 0;
    };
  }
}
