import org.jspecify.annotations.NullMarked;

/// Moves files, parameters and results between Eddy and Chronicle Bytes.
@NullMarked
module dev.eddy.chronicle {
  requires transitive chronicle.bytes;
  requires transitive dev.eddy;
  requires chronicle.core;
  requires static org.jspecify;

  exports dev.eddy.chronicle;
}
