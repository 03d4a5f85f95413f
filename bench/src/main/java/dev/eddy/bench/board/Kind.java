package dev.eddy.bench.board;

import dev.eddy.bench.Contender;
import dev.eddy.bench.EddySetup;
import dev.eddy.bench.Workload;
import dev.eddy.bench.data.DataFolder;
import dev.eddy.bench.data.Database;
import dev.eddy.bench.data.Subject;
import dev.eddy.bench.keys.EddyKeys;
import dev.eddy.bench.keys.KeyLookup;
import dev.eddy.bench.keys.LmdbKeys;
import dev.eddy.bench.keys.RocksKeys;
import dev.eddy.bench.lookup.Lookup;
import dev.eddy.bench.lookup.Lookups;
import dev.eddy.bench.question.DuckDbQuestion;
import dev.eddy.bench.question.EddyQuestion;
import dev.eddy.bench.question.Nearest;
import dev.eddy.bench.question.Question;
import dev.eddy.bench.question.SqlQuestion;
import dev.eddy.bench.scan.Draws;
import dev.eddy.bench.scan.DuckDbScan;
import dev.eddy.bench.scan.EddyScan;
import dev.eddy.bench.scan.HardwoodScan;
import dev.eddy.bench.scan.PythonScan;
import dev.eddy.bench.scan.ReferenceScan;
import dev.eddy.bench.scan.Scan;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;

/// The engines that can be timed.
enum Kind {
  EDDY,
  VORTEX_JNI,
  /// On its own table.
  DUCKDB,
  DUCKDB_PARQUET,
  HARDWOOD,
  VORTEX_DATA,
  DUCKDB_VORTEX,
  LMDB,
  ROCKSDB;

  boolean runs(Workload workload) {
    if (workload instanceof KeyLookup) {
      return this == EDDY || this == LMDB || this == ROCKSDB;
    }
    if (workload instanceof Question
        || workload instanceof SqlQuestion
        || workload instanceof Nearest) {
      return this == EDDY || this == DUCKDB;
    }
    Scan scan = workload instanceof Scan it ? it : null;
    boolean aggregates = scan != null && scan.use() == Scan.Use.AGGREGATES;
    boolean ofLineitem =
        scan != null ? scan.cell() == null : ((Lookup) workload).subject == Subject.LINEITEM;
    boolean inSql = ofLineitem && workload != Lookup.TAKE;
    return switch (this) {
      case EDDY -> true;
      case VORTEX_JNI -> !aggregates;
      case DUCKDB -> inSql || (scan == null && !ofLineitem);
      case DUCKDB_PARQUET -> inSql;
      case HARDWOOD -> scan != null && ofLineitem && !aggregates;
      case VORTEX_DATA -> PythonScan.isInstalled() && ofLineitem && !aggregates;
      case DUCKDB_VORTEX -> PythonScan.isInstalled() && inSql;
      case LMDB, ROCKSDB -> false;
    };
  }

  /// The file that it reads, or the first of several.
  Path file(Workload workload, DataFolder data) throws IOException, SQLException {
    if (workload instanceof SqlQuestion question) {
      Database database = question.database();
      return this == DUCKDB
          ? data.duckDb(database)
          : data.vortex(database, database.tables.getFirst());
    }
    if (workload instanceof KeyLookup lookup) {
      return switch (this) {
        case LMDB -> data.lmdb(lookup.table());
        case ROCKSDB -> data.rocksDb(lookup.table());
        default -> data.vortex(lookup.table());
      };
    }
    Subject subject =
        switch (workload) {
          case Lookup lookup -> lookup.subject;
          case Question question -> question.subject();
          case Nearest _ -> Subject.EMBEDDINGS;
          default -> Subject.LINEITEM;
        };
    return switch (this) {
      case DUCKDB -> data.duckDb(subject);
      case DUCKDB_PARQUET, HARDWOOD -> data.parquet(subject);
      default -> workload instanceof Scan scan ? scan.file(data) : data.vortex(subject);
    };
  }

  Contender prepare(Workload workload, DataFolder data, EddySetup setup)
      throws IOException, SQLException {
    Path file = file(workload, data);
    if (workload instanceof Question question) {
      return this == EDDY
          ? EddyQuestion.of(question, file, setup)
          : new DuckDbQuestion(question, file);
    }
    if (workload instanceof SqlQuestion question) {
      return this == EDDY
          ? EddyQuestion.of(question, data, setup)
          : new DuckDbQuestion(question, data.scale(), file);
    }
    if (workload instanceof Nearest nearest) {
      return this == EDDY ? nearest.eddy(file, setup) : nearest.duckDb(file);
    }
    Lookup lookup = workload instanceof Lookup it ? it : null;
    return switch (this) {
      case EDDY ->
          workload instanceof KeyLookup keys
              ? new EddyKeys(keys, file, data.scale(), setup)
              : lookup != null
                  ? Lookups.eddy(lookup, data, setup)
                  : new EddyScan((Scan) workload, file, setup);
      case VORTEX_JNI ->
          lookup != null
              ? Lookups.reference(lookup, data)
              : new ReferenceScan((Scan) workload, file);
      case DUCKDB ->
          lookup != null
              ? Lookups.duckDb(lookup, data)
              : DuckDbScan.onTable(draws(workload, data), file);
      case DUCKDB_PARQUET -> DuckDbScan.onParquet(draws(workload, data), file);
      case HARDWOOD -> new HardwoodScan((Scan) workload, file);
      case LMDB -> new LmdbKeys((KeyLookup) workload, file, data.scale());
      case ROCKSDB -> new RocksKeys((KeyLookup) workload, file, data.scale());
      case VORTEX_DATA, DUCKDB_VORTEX -> new PythonScan(toString(), draws(workload, data), file);
    };
  }

  private static Draws draws(Workload workload, DataFolder data) throws IOException, SQLException {
    return workload instanceof Lookup lookup
        ? Lookups.asScans(lookup, data)
        : Draws.always((Scan) workload);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
