package dev.eddy.bench.data;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.Locale;
import java.util.UUID;
import org.apache.arrow.vector.VectorSchemaRoot;

/// The tables of one scale, each generated when it is first asked for, and then kept.
public record DataFolder(Path folder, double scale) {
  private interface Writer {
    void writeTo(Path file) throws IOException, SQLException;
  }

  public Path vortex(Subject subject) throws IOException, SQLException {
    return cached(
        subject,
        ".vortex",
        file -> {
          switch (subject) {
            case LINEITEM ->
                LineitemFile.write(file, LineitemFile.batches(scale), VectorSchemaRoot::close);
            case TICKS -> new Ticks(scale).writeTo(file);
            case FEATURES -> new Features(scale).writeTo(file);
            case SHIPMENTS -> new Shipments(scale).writeTo(file);
            case EVENTS_100 -> Events.write(file, 100, scale);
            case EVENTS_10K -> Events.write(file, 10_000, scale);
            case EVENTS_100K -> Events.write(file, 100_000, scale);
            case EVENTS_2M -> Events.write(file, 2_000_000, scale);
            case EVENTS_ALL -> Events.write(file, Long.MAX_VALUE, scale);
            case H2O -> H2o.write(file, scale);
            case EMBEDDINGS -> Embeddings.write(file, scale);
          }
        });
  }

  public Path vortex(Variant variant) throws IOException, SQLException {
    Path zoned = vortex(Subject.SHIPMENTS);
    return variant.blockRows == 0
        ? zoned
        : cached(
            Subject.SHIPMENTS,
            "-plain-" + variant.blockRows + ".vortex",
            file -> rewrite(zoned, variant, file));
  }

  private static void rewrite(Path source, Variant variant, Path target) {
    try (Eddy eddy = Eddy.create()) {
      Cursor cursor = eddy.open(source).select().prepare().cursor().execute();
      TableWriter writer = variant.shape(eddy.write(target, cursor.schema())).open();
      while (cursor.next()) {
        writer.append(cursor.batch());
      }
      writer.commit();
    }
  }

  public Path vortex(Database database, String table) throws IOException, SQLException {
    return cached(database, "-" + table + ".vortex", file -> database.write(table, scale, file));
  }

  /// The same tables, in a database of DuckDB's own.
  public Path duckDb(Database database) throws IOException, SQLException {
    return cached(
        database,
        ".duckdb",
        file -> {
          for (String table : database.tables) {
            DuckDb.load(vortex(database, table), file, table, database.isIndexed() ? "id" : "");
          }
        });
  }

  /// The same rows, as the table `t` in a database of DuckDB's own.
  public Path duckDb(Subject subject) throws IOException, SQLException {
    String key = subject == Subject.TICKS ? "symbol, ts" : subject == Subject.FEATURES ? "id" : "";
    return cached(subject, ".duckdb", file -> DuckDb.load(vortex(subject), file, "t", key));
  }

  public Path vortex(KeyedTable table) throws IOException, SQLException {
    return cached(table, ".vortex", file -> table.write(file, scale));
  }

  public Path lmdb(KeyedTable table) throws IOException, SQLException {
    KeyedTable same = table == KeyedTable.STORED ? KeyedTable.F32 : table;
    return cached(same, ".lmdb", file -> KeyValueStores.writeLmdb(same, scale, file));
  }

  /// A folder.
  public Path rocksDb(KeyedTable table) throws IOException, SQLException {
    KeyedTable same = table == KeyedTable.STORED ? KeyedTable.F32 : table;
    return cached(same, ".rocksdb", file -> KeyValueStores.writeRocksDb(same, scale, file));
  }

  public Path parquet(Subject subject) throws IOException, SQLException {
    return cached(subject, ".parquet", file -> DuckDb.export(duckDb(subject), file));
  }

  private Path cached(Enum<?> subject, String suffix, Writer writer)
      throws IOException, SQLException {
    String size = BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    Path file = folder.resolve(subject.name().toLowerCase(Locale.ROOT) + "-" + size + suffix);
    if (!Files.exists(file)) {
      Path partial = Files.createDirectories(folder).resolve(UUID.randomUUID() + ".partial");
      try {
        writer.writeTo(partial);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    }
    return file;
  }
}
