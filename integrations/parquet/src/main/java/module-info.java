import org.jspecify.annotations.NullMarked;

/// Reads Parquet files into Eddy.
@NullMarked
module dev.eddy.parquet {
  requires transitive dev.eddy;
  requires dec;
  requires dev.eddy.arrowschema;
  requires dev.hardwood.core;
  requires static org.jspecify;

  exports dev.eddy.parquet;
}
