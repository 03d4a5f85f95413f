package dev.eddy.micrometer;

import static java.util.Objects.requireNonNull;

import dev.eddy.LiveTable;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;

/// A live table's size, its parts, and how far sealing lags behind its commits. Each meter has the
/// tag `table`.
///
/// ```java
/// new LiveTableMetrics("ticks", ticks).bindTo(registry);
/// ```
///
/// Once the table has closed its gauges read NaN. Remove them from the registry before you bind
/// another table under that name.
public final class LiveTableMetrics implements MeterBinder {
  private final LiveTable table;
  private final Tags tags;

  public LiveTableMetrics(String name, LiveTable table) {
    this(name, table, Tags.empty());
  }

  /// @param tags added to each meter
  public LiveTableMetrics(String name, LiveTable table, Iterable<Tag> tags) {
    this.table = requireNonNull(table);
    this.tags = Tags.of(tags).and("table", name);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    gauge("eddy.live.rows", "Rows that a query would count", live -> live.stats().rows())
        .register(registry);
    gauge("eddy.live.parts", "Files that hold its sealed rows", live -> live.stats().files())
        .register(registry);
    gauge("eddy.live.size", "The size of those files", live -> live.stats().fileBytes())
        .baseUnit(BaseUnits.BYTES)
        .register(registry);
    gauge(
            "eddy.live.lag.rows",
            "Operations that wait to be sealed",
            live -> live.stats().tailRows())
        .register(registry);
    gauge("eddy.live.lag.size", "The memory that those take", live -> live.stats().tailBytes())
        .baseUnit(BaseUnits.BYTES)
        .register(registry);
    gauge("eddy.live.position", "The position of its last commit", LiveTable::position)
        .register(registry);
    counter(registry, "eddy.live.seals", "Tails sealed into files", live -> live.stats().seals());
    counter(
        registry, "eddy.live.compactions", "Merges of files", live -> live.stats().compactions());
  }

  private Gauge.Builder<LiveTable> gauge(
      String name, String description, ToLongFunction<LiveTable> value) {
    return Gauge.builder(
            name,
            table,
            live -> {
              try {
                return (double) value.applyAsLong(live);
              } catch (IllegalStateException _) {
                return Double.NaN;
              }
            })
        .description(description)
        .tags(tags);
  }

  private void counter(
      MeterRegistry registry, String name, String description, ToLongFunction<LiveTable> count) {
    AtomicLong last = new AtomicLong();
    FunctionCounter.builder(
            name,
            table,
            live -> {
              try {
                last.set(count.applyAsLong(live));
              } catch (IllegalStateException _) {
                // A counter keeps its value once the table has closed.
              }
              return (double) last.get();
            })
        .description(description)
        .tags(tags)
        .register(registry);
  }
}
