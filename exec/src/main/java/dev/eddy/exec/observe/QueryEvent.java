package dev.eddy.exec.observe;

import dev.eddy.exec.context.TaskContext;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;

/// One cursor reuses it for each of its executions.
@Name("dev.eddy.Query")
@Label("Slow Query")
@Description("An execution, from its start until its last batch, with the caller's time in between")
@Category("Eddy")
@Threshold("10 ms")
@StackTrace(false)
final class QueryEvent extends Event {
  @Label("Query")
  @Description("As SQL, without the values of its parameters")
  String query;

  @Label("Table")
  String table = "";

  @Label("Outcome")
  String outcome = "";

  @Label("Rows Returned")
  long rowsReturned;

  @Label("Rows Pruned")
  long rowsPruned;

  @Label("Cache Hits")
  long cacheHits;

  @Label("Cache Misses")
  long cacheMisses;

  @Label("Bytes Read")
  @DataAmount
  long bytesRead;

  QueryEvent(String query) {
    this.query = query;
  }

  void report(Tracker.Outcome outcome, String table, TaskContext context) {
    end();
    if (shouldCommit()) {
      this.table = table;
      this.outcome = outcome.text;
      rowsReturned = context.counters().rowsReturned;
      rowsPruned = context.counters().rowsPruned;
      cacheHits = context.reads().hits();
      cacheMisses = context.reads().misses();
      bytesRead = context.reads().bytesRead();
      commit();
    }
  }
}
