package dev.eddy.bench.data;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import java.nio.file.Path;

/// Two million made-up items, written by Eddy with its default settings. Each has an id, one of ten
/// categories at random, and an embedding whose floats use all their bits, as a model's do.
public final class Embeddings {
  public static final int DIMENSIONS = 64;

  private static final long ROWS = 2_000_000;

  private static final Schema SCHEMA =
      Schema.builder()
          .add("id", DataType.i64())
          .add("category", DataType.i32())
          .add("embedding", DataType.fixedSizeList(DataType.f32(), DIMENSIONS))
          .build();

  private Embeddings() {}

  /// Fills `embedding` with a bell curve of values, whose squares add up to about 1.
  public static void draw(Dice dice, float[] embedding) {
    for (int i = 0; i < embedding.length; i++) {
      double sum = 0;
      for (int term = 0; term < 4; term++) {
        sum += dice.fraction() - 0.5;
      }
      embedding[i] = (float) (sum * Math.sqrt(3.0 / embedding.length));
    }
  }

  static void write(Path file, double scale) {
    Dice dice = new Dice(3);
    float[] embedding = new float[DIMENSIONS];
    try (Eddy eddy = Eddy.create();
        TableWriter out = eddy.write(file, SCHEMA).open()) {
      for (long row = 0, rows = Math.round(ROWS * scale); row < rows; row++) {
        draw(dice, embedding);
        out.setLong(0, row).setLong(1, dice.below(10)).beginList(2);
        for (int i = 0; i < DIMENSIONS; i++) {
          out.setDouble(i, embedding[i]);
        }
        out.endList().endRow();
      }
      out.commit();
    }
  }
}
