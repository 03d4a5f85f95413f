import org.jspecify.annotations.NullMarked;

/// What Arrow's schemas and pandas' metadata mean to Eddy. Both Arrow and Parquet files carry them.
@NullMarked
module dev.eddy.arrowschema {
  requires transitive dev.eddy;
  requires transitive org.apache.arrow.format;
  requires com.fasterxml.jackson.core;
  requires com.fasterxml.jackson.jr.ob;
  requires static org.jspecify;

  exports dev.eddy.arrowschema to
      dev.eddy.arrow,
      dev.eddy.parquet;
}
