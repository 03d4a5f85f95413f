import org.jspecify.annotations.NullMarked;

/// Reports an engine, its queries and its live tables to Micrometer.
@NullMarked
module dev.eddy.micrometer {
  requires transitive dev.eddy;
  requires transitive micrometer.core;
  requires static org.jspecify;

  exports dev.eddy.micrometer;
}
