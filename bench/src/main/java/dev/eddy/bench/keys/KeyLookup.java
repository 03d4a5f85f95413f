package dev.eddy.bench.keys;

import dev.eddy.bench.Workload;
import dev.eddy.bench.data.Dice;
import dev.eddy.bench.data.KeyedTable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Reading every other column of the rows of some random keys.
///
/// @param pinsRows whether Eddy has them by `pinRows`, and not by `pin`
public record KeyLookup(KeyedTable table, int keys, boolean pinsRows) implements Workload {
  public static final List<KeyLookup> ALL =
      Stream.of(true, false)
          .flatMap(rows ->
              IntStream.of(1, 100)
                  .boxed()
                  .flatMap(keys ->
                      Arrays.stream(KeyedTable.values())
                          .map(table -> new KeyLookup(table, keys, rows))))
          .toList();

  /// Chooses the rows of one request.
  static void draw(long number, double scale, Dice dice, long[] rows) {
    dice.seed(number);
    for (int i = 0; i < rows.length; i++) {
      rows[i] = dice.below(KeyedTable.rowCount(scale));
    }
  }

  /// Its name, less the table's.
  public String request() {
    return (pinsRows ? "rows@" : "columns@") + keys;
  }

  @Override
  public String toString() {
    return request() + "@" + table;
  }
}
