package dev.eddy.cli;

import static dev.hardwood.metadata.PhysicalType.BYTE_ARRAY;
import static dev.hardwood.metadata.PhysicalType.DOUBLE;
import static dev.hardwood.metadata.PhysicalType.INT32;
import static dev.hardwood.metadata.PhysicalType.INT64;
import static dev.hardwood.metadata.RepetitionType.OPTIONAL;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.schema.FileSchema;
import dev.hardwood.writer.ColumnBatch;
import dev.hardwood.writer.ParquetFileWriter;
import dev.hardwood.writer.WriterConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// A made-up Parquet file for [Training], long enough for a query to start its other threads.
final class TrainingParquet {
  private static final int ROWS = 80_000;

  private static final FileSchema SCHEMA =
      FileSchema.builder("sales")
          .addColumn("item", INT64, OPTIONAL)
          .addColumn("price", INT64, OPTIONAL, LogicalType.decimal(15, 2))
          .addColumn("rebate", INT64, OPTIONAL, LogicalType.decimal(15, 2))
          .addColumn("weight", DOUBLE, OPTIONAL)
          .addColumn("day", INT32, OPTIONAL, LogicalType.date())
          .addColumn("shop", BYTE_ARRAY, OPTIONAL, LogicalType.string())
          .addColumn("paid", BYTE_ARRAY, OPTIONAL, LogicalType.string())
          .addColumn("note", BYTE_ARRAY, OPTIONAL, LogicalType.string())
          .build();

  private TrainingParquet() {}

  static void write(Path file) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    WriterConfig config = WriterConfig.builder().codec(CompressionCodec.SNAPPY).build();
    try (ParquetFileWriter writer =
        ParquetFileWriter.create(dev.hardwood.OutputFile.of(file), SCHEMA, config)) {
      writer.columnWriter().writeBatch(batch -> fill(batch, random));
    }
  }

  private static void fill(ColumnBatch batch, SplittableRandom random) {
    batch
        .longs("item", random.longs(ROWS, 0, 50_000).toArray())
        .longs("price", random.longs(ROWS, 0, 10_000_000).toArray())
        .longs("rebate", random.longs(ROWS, 0, 11).toArray())
        .doubles("weight", random.ints(ROWS, 0, 9999).mapToDouble(n -> n / 100.0).toArray())
        .ints("day", random.ints(ROWS, 0, 2500).toArray())
        .bytes("shop", texts(() -> "shop " + random.nextInt(7)))
        .bytes("paid", texts(() -> random.nextBoolean() ? "Y" : "N"))
        .bytes("note", texts(() -> "a note about order " + random.nextInt()));
  }

  private static byte[][] texts(Supplier<String> source) {
    return Stream.generate(source)
        .limit(ROWS)
        .map(text -> text.getBytes(UTF_8))
        .toArray(byte[][]::new);
  }
}
