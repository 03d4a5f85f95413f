package dev.eddy.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.LiveTable;
import dev.eddy.Query;
import dev.eddy.RecordQuery;
import dev.eddy.Table;
import dev.eddy.data.Schema;
import dev.eddy.error.BadQueryException;
import dev.eddy.testkit.GarbageMeter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
  record Id(long id) {}

  private final Eddy eddy = Eddy.builder().memoryLimit(256 << 20).build();
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final Table table = eddy.table(Id.class, List.of(new Id(1), new Id(2), new Id(3)));
  private final RecordQuery<Long> doubled = table.select("id * ?").prepare(Long.class);

  @AfterEach
  void close() {
    eddy.close();
  }

  private double count(String name, String... tags) {
    return registry.get(name).tags(tags).functionCounter().count();
  }

  private double gauge(String name, String... tags) {
    return registry.get(name).tags(tags).gauge().value();
  }

  private void succeedTwiceAndFailOnce() {
    doubled.list(2);
    doubled.list(2);
    assertThatThrownBy(() -> doubled.list(Long.MAX_VALUE)).isInstanceOf(BadQueryException.class);
  }

  @Test
  void theEnginesMetersFollowItsCountersAndItsMemory() {
    new EngineMetrics(eddy, Tags.of("engine", "main")).bindTo(registry);
    System.gc();
    succeedTwiceAndFailOnce();
    table.index("id");
    assertThat(count("eddy.executions", "outcome", "finished", "engine", "main")).isEqualTo(2);
    assertThat(count("eddy.executions", "outcome", "failed")).isEqualTo(1);
    assertThat(count("eddy.executions", "outcome", "timed_out")).isZero();
    assertThat(count("eddy.rows.returned")).isEqualTo(6);
    assertThat(count("eddy.cache.gets", "result", "hit")).isEqualTo(2);
    assertThat(count("eddy.cache.gets", "result", "miss")).isEqualTo(1);
    assertThat(registry.get("eddy.execution.time").functionTimer().count()).isEqualTo(3);
    assertThat(gauge("eddy.memory.limit")).isEqualTo(256 << 20);
    assertThat(gauge("eddy.memory.used", "holder", "tables")).isPositive();
    assertThat(registry.get("eddy.memory.used").gauges().stream().mapToDouble(Gauge::value).sum())
        .isEqualTo((double) eddy.memoryUsed());
  }

  @Test
  void aQueryIsTimedUnderItsNameUntilThatIsStopped() {
    try (QueryMetrics metrics = new QueryMetrics("doubled", doubled.query())) {
      metrics.bindTo(registry);
      metrics.bindTo(registry);
      succeedTwiceAndFailOnce();
      table.select().prepare(Id.class).list();
    }
    doubled.list(2);
    Timer finished =
        registry.get("eddy.query").tags("name", "doubled", "outcome", "finished").timer();
    assertThat(finished.count()).isEqualTo(2);
    assertThat(finished.totalTime(TimeUnit.NANOSECONDS))
        .isBetween(1.0, (double) eddy.stats().executionNanos());
    assertThat(registry.get("eddy.query").tag("outcome", "failed").timer().count()).isEqualTo(1);
    assertThat(registry.get("eddy.query.rows").counter().count()).isEqualTo(6);
  }

  @Test
  void aTimedRequestMakesNoGarbage() {
    Query query = doubled.query();
    new QueryMetrics("doubled", query).bindTo(registry);
    GarbageMeter.THIS_THREAD.assertNoGarbage(
        "a timed request",
        GarbageMeter.Run.LONG,
        () -> {
          try (Cursor cursor = query.borrow()) {
            for (cursor.setLong(0, 2).execute(); cursor.next(); ) {}
          }
        });
  }

  @Test
  void aLiveTablesLagFallsAsItsPartsGrow(@TempDir Path folder) {
    LiveTable live = eddy.live(folder, Schema.of(Id.class)).open();
    new LiveTableMetrics("ids", live).bindTo(registry);
    live.appender().append(new Id(1)).append(new Id(2)).commit(41);
    assertThat(gauge("eddy.live.lag.rows", "table", "ids")).isEqualTo(2);
    assertThat(gauge("eddy.live.lag.size")).isPositive();
    assertThat(gauge("eddy.live.parts")).isZero();
    assertThat(gauge("eddy.live.position")).isEqualTo(41);
    live.seal();
    assertThat(gauge("eddy.live.lag.rows")).isZero();
    assertThat(gauge("eddy.live.parts")).isEqualTo(1);
    assertThat(gauge("eddy.live.rows")).isEqualTo(2);
    assertThat(count("eddy.live.seals")).isEqualTo(1);
    live.close();
    assertThat(gauge("eddy.live.rows")).isNaN();
    assertThat(count("eddy.live.seals")).isEqualTo(1);
  }
}
