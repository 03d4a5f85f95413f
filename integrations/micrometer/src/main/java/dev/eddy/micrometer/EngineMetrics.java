package dev.eddy.micrometer;

import dev.eddy.Eddy;
import dev.eddy.EngineStats;
import dev.eddy.QueryListener.Outcome;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/// An engine's counters, and who holds its memory. Meters are read only when the registry asks, and
/// cost queries nothing.
///
/// ```java
/// new EngineMetrics(eddy).bindTo(registry);
/// ```
public final class EngineMetrics implements MeterBinder {
  private final EngineStats stats;
  private final Tags tags;

  public EngineMetrics(Eddy eddy) {
    this(eddy, Tags.empty());
  }

  /// @param tags added to each meter, to tell engines apart
  public EngineMetrics(Eddy eddy, Iterable<Tag> tags) {
    stats = eddy.stats();
    this.tags = Tags.of(tags);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    Map.<Outcome, ToDoubleFunction<EngineStats>>of(
            Outcome.FINISHED, EngineStats::executionsFinished,
            Outcome.ABANDONED, EngineStats::executionsAbandoned,
            Outcome.CANCELLED, EngineStats::executionsCancelled,
            Outcome.TIMED_OUT, EngineStats::executionsTimedOut,
            Outcome.FAILED, EngineStats::executionsFailed)
        .forEach((outcome, count) ->
            counter("eddy.executions", "Executions that have ended", count)
                .tags(QueryMetrics.tagOf(outcome))
                .register(registry));
    FunctionTimer.builder(
            "eddy.execution.time",
            stats,
            EngineMetrics::executions,
            EngineStats::executionNanos,
            TimeUnit.NANOSECONDS)
        .description("The time from start to end of all executions")
        .tags(tags)
        .register(registry);
    counter("eddy.rows.returned", "Rows that executions gave", EngineStats::rowsReturned)
        .register(registry);
    counter("eddy.reads", "Requests made to files and other sources", EngineStats::reads)
        .register(registry);
    counter("eddy.read", "Bytes read", EngineStats::bytesRead)
        .baseUnit(BaseUnits.BYTES)
        .register(registry);
    bindCache(registry);
    bindMemory(registry);
  }

  private static long executions(EngineStats stats) {
    return stats.executionsFinished()
        + stats.executionsAbandoned()
        + stats.executionsCancelled()
        + stats.executionsTimedOut()
        + stats.executionsFailed();
  }

  private void bindCache(MeterRegistry registry) {
    String gets = "Segments that executions asked for";
    counter("eddy.cache.gets", gets, EngineStats::cacheHits)
        .tag("result", "hit")
        .register(registry);
    counter("eddy.cache.gets", gets, EngineStats::cacheMisses)
        .tag("result", "miss")
        .register(registry);
    counter("eddy.cache.evictions", "Entries dropped to make room", EngineStats::evictions)
        .register(registry);
    counter("eddy.cache.evicted", "Bytes dropped to make room", EngineStats::bytesEvicted)
        .baseUnit(BaseUnits.BYTES)
        .register(registry);
    bytes("eddy.cache.size", "Segments in the cache", EngineStats::cachedBytes).register(registry);
  }

  /// Holders are told apart by kind. A query's text could make any number of tags, and show
  /// literals.
  private void bindMemory(MeterRegistry registry) {
    Map.<String, ToDoubleFunction<EngineStats>>of(
            "segments", EngineStats::segmentBytes,
            "dictionaries", EngineStats::dictionaryBytes,
            "tables", EngineStats::tableBytes,
            "cursors", EngineStats::cursorBytes,
            "operators", EngineStats::operatorBytes,
            "writers", EngineStats::writerBytes,
            "retained", EngineStats::retainedBytes)
        .forEach((holder, bytes) ->
            bytes("eddy.memory.used", "Off-heap memory in use", bytes)
                .tag("holder", holder)
                .register(registry));
    bytes("eddy.memory.limit", "The most off-heap memory to use", EngineStats::memoryLimit)
        .register(registry);
  }

  private FunctionCounter.Builder<EngineStats> counter(
      String name, String description, ToDoubleFunction<EngineStats> count) {
    return FunctionCounter.builder(name, stats, count).description(description).tags(tags);
  }

  private Gauge.Builder<EngineStats> bytes(
      String name, String description, ToDoubleFunction<EngineStats> bytes) {
    return Gauge.builder(name, stats, bytes)
        .description(description)
        .baseUnit(BaseUnits.BYTES)
        .tags(tags);
  }
}
