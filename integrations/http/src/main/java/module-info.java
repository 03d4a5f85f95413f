import org.jspecify.annotations.NullMarked;

/// Reads Vortex files over HTTP, by range requests.
@NullMarked
module dev.eddy.http {
  requires transitive dev.eddy;
  requires transitive java.net.http;
  requires static org.jspecify;

  exports dev.eddy.http;
}
