package dev.eddy.exec.observe;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Throttle;

/// One cache reuses it for each time that it makes room.
@Name("dev.eddy.Eviction")
@Label("Eviction")
@Description("Entries that a cache dropped at one time")
@Category("Eddy")
@Throttle("100/s")
@StackTrace(false)
final class EvictionEvent extends Event {
  @Label("Cache")
  String cache;

  @Label("Entries")
  int entries;

  @Label("Bytes")
  @DataAmount
  long bytes;

  @Label("Cause")
  @Description("The limit that was reached")
  String cause = "";

  EvictionEvent(String cache) {
    this.cache = cache;
  }

  void report(int entries, long bytes, boolean forQuery) {
    begin();
    end();
    this.entries = entries;
    this.bytes = bytes;
    cause = forQuery ? "memory limit" : "cache limit";
    commit();
  }
}
