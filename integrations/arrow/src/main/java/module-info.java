import org.jspecify.annotations.NullMarked;

/// Exchanges batches with Arrow Java and Arrow C streams, and reads and writes Arrow IPC files.
@NullMarked
module dev.eddy.arrow {
  requires transitive dev.eddy;
  requires transitive org.apache.arrow.c;
  requires transitive org.apache.arrow.memory.core;
  requires transitive org.apache.arrow.vector;
  requires com.github.luben.zstd_jni;
  requires dev.eddy.arrowschema;
  requires org.apache.commons.compress;
  requires static org.jspecify;

  exports dev.eddy.arrow;
}
