import org.jspecify.annotations.NullMarked;

/// A read-only JDBC driver and data source.
@NullMarked
module dev.eddy.jdbc {
  requires transitive dev.eddy;
  requires transitive java.sql;
  requires static org.jspecify;

  exports dev.eddy.jdbc;

  provides java.sql.Driver with
      dev.eddy.jdbc.EddyDriver;
}
