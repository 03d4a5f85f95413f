import org.jspecify.annotations.NullMarked;

/// Which rows a table has: snapshots of parts, their files, deleted rows and indexes.
@NullMarked
module dev.eddy.table {
  requires transitive dev.eddy.io;
  requires static org.jspecify;

  exports dev.eddy.table to
      dev.eddy,
      dev.eddy.plan;
  exports dev.eddy.table.files to
      dev.eddy,
      dev.eddy.cli,
      dev.eddy.jdbc,
      dev.eddy.plan,
      dev.eddy.s3;
  exports dev.eddy.table.index to
      dev.eddy;
  exports dev.eddy.table.part to
      dev.eddy,
      dev.eddy.plan;
  exports dev.eddy.table.pin to
      dev.eddy;
  exports dev.eddy.table.rows to
      dev.eddy;
  exports dev.eddy.table.snapshot to
      dev.eddy;
  exports dev.eddy.table.tail to
      dev.eddy;
  exports dev.eddy.table.live to
      dev.eddy,
      dev.eddy.cli,
      dev.eddy.jdbc;
}
