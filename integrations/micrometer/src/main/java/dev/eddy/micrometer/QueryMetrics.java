package dev.eddy.micrometer;

import static java.util.Objects.requireNonNull;

import dev.eddy.Query;
import dev.eddy.QueryListener.Outcome;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/// Times each execution of a query, under a name of your choice. Thread-safe.
///
/// ```java
/// new QueryMetrics("last-quote", query).bindTo(registry);
/// ```
///
/// The timer `eddy.query` has the tags `name` and `outcome`. Ask for percentiles or a histogram
/// with a `MeterFilter`. Eddy makes no garbage in reporting, though a registry may.
public final class QueryMetrics implements MeterBinder, AutoCloseable {
  private final Query query;
  private final Tags tags;

  /// Guarded by this.
  private final IdentityHashMap<MeterRegistry, Runnable> stops = new IdentityHashMap<>();

  public QueryMetrics(String name, Query query) {
    this(name, query, Tags.empty());
  }

  /// @param tags added to each meter
  public QueryMetrics(String name, Query query, Iterable<Tag> tags) {
    this.query = requireNonNull(query);
    this.tags = Tags.of(tags).and("name", name);
  }

  static Tags tagOf(Outcome outcome) {
    return Tags.of("outcome", outcome.name().toLowerCase(Locale.ROOT));
  }

  /// Binding to the same registry again does nothing.
  @Override
  public synchronized void bindTo(MeterRegistry registry) {
    stops.computeIfAbsent(registry, this::listen);
  }

  private Runnable listen(MeterRegistry registry) {
    Map<Outcome, Timer> timers = new EnumMap<>(Outcome.class);
    for (Outcome outcome : Outcome.values()) {
      timers.put(
          outcome,
          Timer.builder("eddy.query")
              .description("The time from an execution's start to its end")
              .tags(tags.and(tagOf(outcome)))
              .register(registry));
    }
    Counter rows =
        Counter.builder("eddy.query.rows")
            .description("Rows that it gave")
            .tags(tags)
            .register(registry);
    return query.listen((outcome, nanos, returned) -> {
      requireNonNull(timers.get(outcome)).record(nanos, TimeUnit.NANOSECONDS);
      rows.increment((double) returned);
    });
  }

  /// Stops timing. The meters stay, and another query of the same name goes on with them.
  @Override
  public synchronized void close() {
    stops.values().forEach(Runnable::run);
    stops.clear();
  }
}
