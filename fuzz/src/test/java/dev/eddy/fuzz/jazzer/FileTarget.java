package dev.eddy.fuzz.jazzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.expr.Expr;
import dev.eddy.testkit.model.Specimen;
import dev.eddy.testkit.model.Untrusted;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Any bytes as a file: its postscript, footer, type, layouts, zone maps and statistics.
public final class FileTarget {
  static final Eddy EDDY = Eddy.builder().memoryLimit(16 << 20).simd(false).build();

  private FileTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    Untrusted.attempt(() -> {
      try (Table table = EDDY.open(MemorySegment.ofArray(input))) {
        for (int i = 0; i < Math.min(table.schema().size(), 3); i++) {
          read(table, table.schema().name(i));
        }
        Untrusted.attempt(() -> Internals.file(table).readBounds(1 << 16).release());
        table.metadataKeys().forEach(table::metadata);
      }
    });
    assertThat(EDDY.memoryUsed()).isZero();
  }

  private static void read(Table table, String name) {
    Untrusted.attempt(() -> Untrusted.readColumn(table, name));
    Expr column = Expr.column(name);
    for (Expr filter : List.of(column.isNotNull(), column.ge(Expr.parse("'1'")))) {
      Untrusted.attempt(() -> {
        try (Query query = table.select("count(*)").where(filter).prepare()) {
          Untrusted.read(query.cursor().execute(0, 10_000));
        }
      });
    }
  }

  static Stream<byte[]> seeds() {
    return LongStream.range(0, 300)
        .mapToObj(seed -> {
          boolean written = seed % 5 == 0;
          Specimen.Origin origin = written ? Specimen.Origin.WRITTEN : Specimen.Origin.ASSEMBLED;
          byte[] file = new Specimen.Recipe(origin, seed, 10, 1, 3, 0).make().file();
          return written ? Specimen.withoutChecksums(file) : file;
        })
        .filter(file -> file.length < 6000);
  }
}
