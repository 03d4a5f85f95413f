package dev.eddy.bench.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.bench.data.DataFolder;
import dev.eddy.bench.data.Subject;
import dev.eddy.data.Column;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.Locale;
import java.util.StringJoiner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class TpchTest {
  @Test
  void tpchGivesTheOfficialAnswers(@TempDir Path folder) throws Exception {
    Path file = new DataFolder(folder, 1).vortex(Subject.LINEITEM);
    for (int threads : new int[] {1, 3}) {
      try (Eddy eddy = Eddy.builder().parallelism(threads).build()) {
        Table table = eddy.open(file);
        assertThat(answer(Scans.Q1, table))
            .isEqualTo(
                """
                A F 37734107.00 56586554400.73 53758257134.87 55909065222.83 25.52 38273.13 0.05 1478493
                N F 991417.00 1487504710.38 1413082168.05 1469649223.19 25.52 38284.47 0.05 38854
                N O 74476040.00 111701729697.74 106118230307.61 110367043872.50 25.50 38249.12 0.05 2920374
                R F 37719753.00 56568041380.90 53741292684.60 55889619119.83 25.51 38250.85 0.05 1478870
                """);
        assertThat(answer(Scans.Q6_SUM, table)).isEqualTo("123141078.23\n");
      }
    }
  }

  private static String answer(Scan scan, Table table) {
    StringBuilder text = new StringBuilder();
    for (Cursor cursor = scan.on(table).prepare().cursor().execute(); cursor.next(); ) {
      for (int row = 0; row < cursor.batch().rowCount(); row++) {
        StringJoiner line = new StringJoiner(" ", "", "\n");
        for (int i = 0; i < cursor.schema().size(); i++) {
          line.add(show(cursor.batch().column(i), row));
        }
        text.append(line);
      }
    }
    return text.toString();
  }

  private static String show(Column column, int row) {
    return switch (column.type().kind()) {
      case UTF8 -> column.asStrings().getString(row);
      case DECIMAL ->
          column.asDecimals().getBigDecimal(row).setScale(2, RoundingMode.HALF_UP).toPlainString();
      case F64 -> String.format(Locale.ROOT, "%.2f", column.asDoubles().get(row));
      default -> String.valueOf(column.asLongs().get(row));
    };
  }
}
