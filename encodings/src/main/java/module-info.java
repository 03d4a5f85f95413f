import org.jspecify.annotations.NullMarked;

/// Vortex's array encodings, the predicates that they match, and the compressor.
@NullMarked
@SuppressWarnings("requires-automatic")
module dev.eddy.encodings {
  requires transitive dev.eddy.memory;
  requires static aircompressor.v3;
  requires static org.jspecify;

  exports dev.eddy.encodings to
      dev.eddy.io;
  exports dev.eddy.encodings.array to
      dev.eddy,
      dev.eddy.cli,
      dev.eddy.io,
      dev.eddy.plan,
      dev.eddy.table;
  exports dev.eddy.encodings.compress to
      dev.eddy,
      dev.eddy.io;
  exports dev.eddy.encodings.dict to
      dev.eddy,
      dev.eddy.io;
  exports dev.eddy.encodings.encode to
      dev.eddy,
      dev.eddy.io;
  exports dev.eddy.encodings.nested to
      dev.eddy.io;
  exports dev.eddy.encodings.predicate to
      dev.eddy,
      dev.eddy.io,
      dev.eddy.plan,
      dev.eddy.table;
  exports dev.eddy.encodings.scalar to
      dev.eddy.io;
  exports dev.eddy.encodings.wire to
      dev.eddy,
      dev.eddy.io,
      dev.eddy.table;
  exports dev.eddy.encodings.workspace to
      dev.eddy,
      dev.eddy.io,
      dev.eddy.plan,
      dev.eddy.table;
}
