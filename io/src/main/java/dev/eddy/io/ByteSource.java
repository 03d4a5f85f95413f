package dev.eddy.io;

/// The bytes of one file, read asynchronously. They must not change while the source is open.
///
/// Any thread may call any method, and several may at once.
public interface ByteSource extends AutoCloseable {
  /// What error messages call this source: a path or a URL, say.
  String name();

  /// The number of bytes, which never changes.
  long size();

  /// Starts a read, and never blocks. The source fills the request's target and calls
  /// [ReadRequest#complete], or calls [ReadRequest#fail]: on any thread, in any order among
  /// requests, and before this method returns if it likes.
  void read(ReadRequest request);

  /// Follows each burst of reads. A source may hold reads back until then, to send them together.
  default void flush() {}

  /// Whether each read costs a round trip of milliseconds, as over a network. Scans then read much
  /// further ahead. It never changes.
  default boolean isRemote() {
    return false;
  }

  /// Gives up what the source holds. Reads already started must still complete or fail.
  @Override
  void close();
}
