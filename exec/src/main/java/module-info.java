import org.jspecify.annotations.NullMarked;

/// Reads and queries Vortex files off-heap.
@NullMarked
module dev.eddy {
  requires transitive dev.eddy.plan;
  requires transitive roaringbitmap;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.eddy;
  exports dev.eddy.internal to
      dev.eddy.cli,
      dev.eddy.s3;
}
