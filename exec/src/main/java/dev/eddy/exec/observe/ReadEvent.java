package dev.eddy.exec.observe;

import dev.eddy.io.cache.CacheListener.ReadTimer;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;

/// One request object reuses it for each of its reads.
@Name("dev.eddy.Read")
@Label("Slow Read")
@Description("A read, from when it was asked for until its bytes were in memory")
@Category("Eddy")
@Threshold("10 ms")
@StackTrace(false)
final class ReadEvent extends Event implements ReadTimer {
  @Label("Source")
  String source = "";

  @Label("Position")
  long position;

  @Label("Bytes")
  @DataAmount
  long bytes;

  @Label("Failed")
  boolean failed;

  /// Returns the interface, so that verifying the caller does not load this class.
  static ReadTimer newTimer() {
    return new ReadEvent();
  }

  @Override
  public void started() {
    begin();
  }

  @Override
  public void ended(String source, long position, int bytes, boolean failed) {
    end();
    if (shouldCommit()) {
      this.source = source;
      this.position = position;
      this.bytes = bytes;
      this.failed = failed;
      commit();
    }
  }
}
