package dev.eddy.s3;

import static dev.eddy.testkit.objectstore.SeaweedFs.BUCKET;
import static dev.eddy.testkit.objectstore.SeaweedFs.url;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Partitioning;
import dev.eddy.RecordQuery;
import dev.eddy.Table;
import dev.eddy.TableRef;
import dev.eddy.TableWriter;
import dev.eddy.data.Schema;
import dev.eddy.error.CancelledException;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import dev.eddy.testkit.objectstore.FaultyProxy;
import dev.eddy.testkit.objectstore.FaultyProxy.Fault;
import dev.eddy.testkit.objectstore.SeaweedFs;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/// Against a real SeaweedFS, through a proxy that counts, delays and breaks requests.
@Tag("slow")
@Timeout(180)
class S3FilesTest {
  record Id(long id) {}

  record Totals(long rows, long ts, long size, double price) {}

  private static final long ROWS = 1_500_000;
  private static final String TOTALS =
      "SELECT count(*) AS \"rows\", sum(ts + size % 2) AS ts, sum(size) AS size, max(price) AS price FROM t WHERE size <> 7";

  @TempDir static Path data;
  private static SeaweedFs server;
  private static Path local;

  @TempDir Path folder;
  private final Eddy eddy = Eddy.builder().cacheLimit(0).build();
  private FaultyProxy proxy;
  private S3Client client;
  private S3Files s3;

  @BeforeAll
  static void start() throws Exception {
    server = new SeaweedFs(data);
    local = data.resolve("trades.vortex");
    try (Eddy writer = Eddy.create()) {
      Trades.write(writer.write(local, Trades.SCHEMA).index("id"), 0, ROWS);
    }
    server.put("trades.vortex", Files.readAllBytes(local));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void connect() throws IOException {
    proxy = new FaultyProxy(server.port);
    client = connect(SeaweedFs.clientOf(proxy.port()));
    s3 = S3Files.of(client);
  }

  private static S3Client connect(S3ClientBuilder builder) {
    BackoffStrategy atOnce = BackoffStrategy.retryImmediately();
    return builder
        .overrideConfiguration(
            builder.overrideConfiguration().toBuilder()
                .retryStrategy(retries ->
                    retries
                        .maxAttempts(4)
                        .backoffStrategy(atOnce)
                        .throttlingBackoffStrategy(atOnce))
                .build())
        .build();
  }

  @AfterEach
  void close() throws IOException {
    eddy.close();
    client.close();
    proxy.close();
  }

  private void write(String key, long... ids) {
    eddy.write(s3.sink(url(key)), Schema.of(Id.class))
        .writeAll(LongStream.of(ids).mapToObj(Id::new).toList());
  }

  private List<Totals> totals(Table table) {
    return eddy.catalog().add("t", table).prepare(TOTALS, Totals.class).list();
  }

  private void breakThreeRequests() {
    AtomicInteger count = new AtomicInteger();
    proxy.faults =
        request -> {
          int number = count.getAndIncrement();
          Fault fault = List.of(Fault.UNAVAILABLE, Fault.DROP, Fault.CUT).get(number / 3 % 3);
          // Only one of each, so that no request can run out of tries.
          return number % 3 == 0 && number < 9 ? fault : Fault.NONE;
        };
  }

  @Test
  void aPrefixIsATableWhoseFoldersPrune() {
    write("ticks/day=2024-03-04/a b+%20é.vortex", 1, 2);
    write("ticks/day=2024-03-05/0.vortex", 3);
    write("ticks/day=2024-03-06/0.vortex", 40);
    write("ticks/_temporary/0.vortex", 9);
    write("ticks2/0.vortex", 9);
    server.put("ticks/_SUCCESS", new byte[0]);
    for (String key : List.of("ticks", "ticks/", "ticks/day=*", "ticks/**/*.vortex")) {
      assertThat(s3.open(eddy, url(key)).select("id").prepare(long.class).list())
          .as(key)
          .containsExactly(1L, 2L, 3L, 40L);
    }
    Table ticks = s3.open(eddy, url("ticks/"));
    proxy.resetCounts();
    assertThat(
            ticks
                .select("id")
                .where("day >= ? AND id < 10")
                .prepare(long.class)
                .list(LocalDate.of(2024, 3, 5)))
        .containsExactly(3L);
    assertThat(proxy.requests()).allMatch(request -> request.contains("2024-03-05"));
    assertThat(s3.version(url("ticks/")).open(eddy, Partitioning.none()).schema().size())
        .isEqualTo(1);
  }

  @Test
  void aListingGoesPastItsFirstPage() {
    write("pages/0000.vortex", 1);
    byte[] file = server.get("pages/0000.vortex");
    IntStream.range(1, 1050)
        .parallel()
        .forEach(i -> server.put("pages/%04d.vortex".formatted(i), file));
    assertThat(s3.open(eddy, url("pages/")).rowCount()).isEqualTo(1050);
  }

  @Test
  void whatIsMissingOrNoTableIsNamed() {
    server.put("lake/_delta_log/0.json", new byte[1]);
    write("lake/0.vortex", 1);
    server.put("empty.vortex", new byte[0]);
    assertThatThrownBy(() -> s3.open(eddy, url("nothing")))
        .hasMessage("cannot open s3://market/nothing: there is no such object or folder");
    assertThatThrownBy(() -> s3.open(eddy, "s3://no-bucket/a/"))
        .hasMessageContaining("s3://no-bucket/a/");
    assertThatThrownBy(() -> s3.open(eddy, url("lake"))).hasMessageContaining("Delta Lake");
    assertThatThrownBy(() -> s3.open(eddy, url("empty.vortex")))
        .isInstanceOf(CorruptFileException.class);
    assertThatThrownBy(() -> s3.sink(url("ticks/"))).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aScanKeepsManyRequestsInFlight() {
    for (int i = 0; i < 40; i++) {
      Trades.write(
          eddy.write(s3.sink(url("parts/%02d.vortex".formatted(i))), Trades.SCHEMA),
          20_000 * i,
          20_000 * (i + 1));
    }
    for (String key : List.of("trades.vortex", "parts/")) {
      Table table = s3.open(eddy, url(key));
      proxy.delayMillis = 200;
      proxy.resetCounts();
      List<Totals> found = totals(table);
      proxy.delayMillis = 0;
      assertThat(proxy.mostInFlight()).as(key).isGreaterThanOrEqualTo(8);
      assertThat(proxy.roundTrips()).as(key).isLessThanOrEqualTo(16);
      assertThat(found)
          .isEqualTo(totals(eddy.open(s3.version(url(key)).pull(folder.resolve("of-" + key)))));
    }
  }

  @Test
  void aKeyTakesAtMostFourRoundTrips() {
    record Found(long ts, String symbol, double price, int size) {}
    RecordQuery<Found> expected = eddy.open(local).select().lookup("id").prepare(Found.class);
    for (String key : List.of("trades.vortex", "trades.v*")) {
      RecordQuery<Found> byId = s3.open(eddy, url(key)).select().lookup("id").prepare(Found.class);
      proxy.delayMillis = 200;
      for (long row : new long[] {1_234_567, 5}) {
        proxy.resetCounts();
        assertThat(byId.list(Trades.idOf(row)))
            .hasSize(1)
            .isEqualTo(expected.list(Trades.idOf(row)));
        assertThat(proxy.roundTrips()).as("%s: %s", key, proxy.requests()).isBetween(1, 4);
      }
      proxy.delayMillis = 0;
    }
  }

  @Test
  void droppedConnectionsAndRefusalsAreRetried() throws IOException {
    Table table = s3.open(eddy, url("trades.vortex"));
    breakThreeRequests();
    assertThat(totals(table)).isEqualTo(totals(eddy.open(local)));
    S3Version version = s3.version(url("trades.vortex"));
    breakThreeRequests();
    assertThat(Files.mismatch(version.pull(folder.resolve("copy")), local)).isEqualTo(-1);
    breakThreeRequests();
    Trades.write(eddy.write(s3.sink(url("again.vortex")), Trades.SCHEMA).index("id"), 0, ROWS);
    assertThat(proxy.requests()).anyMatch(request -> request.contains("partNumber=3"));
    assertThat(Arrays.equals(server.get("again.vortex"), Files.readAllBytes(local))).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = {"UNAVAILABLE", "DROP", "CUT"})
  void aLastingFaultFailsTheQuery(Fault fault) {
    Table table = s3.open(eddy, url("trades.vortex"));
    proxy.faults = _ -> fault;
    assertThatThrownBy(() -> totals(table))
        .isInstanceOf(EddyIoException.class)
        .hasMessageStartingWith("cannot read s3://market/trades.vortex")
        .hasMessageContaining("tried 4 times");
    table.close();
    proxy.faults = _ -> Fault.NONE;
    assertThat(totals(s3.open(eddy, url("trades.vortex")))).isEqualTo(totals(eddy.open(local)));
  }

  @Test
  @Timeout(20)
  void aSilentServerHoldsUpNeitherATimeoutNorClosing() {
    Table table = s3.open(eddy, url("trades.vortex"));
    proxy.faults = _ -> Fault.STALL;
    try (Cursor cursor = table.select().prepare().borrow()) {
      cursor.setTimeout(200, TimeUnit.MILLISECONDS).execute();
      assertThatThrownBy(cursor::next).isInstanceOf(CancelledException.class);
    }
    table.close();
    assertThat(table.whenReleased()).isDone();
  }

  /// The new object has the same size and no checksum that could fail first: only its tag differs.
  @Test
  void anObjectReplacedInMidQueryIsAnError() throws IOException {
    byte[] bytes = Files.readAllBytes(local);
    server.put("swapped.vortex", bytes);
    S3Version before = s3.version(url("swapped.vortex"));
    assertThat(s3.version(url("swapped.vortex"))).isEqualTo(before);
    try (Eddy small = Eddy.builder().memoryLimit(32 << 20).build();
        Cursor cursor = before.open(small).select().prepare().cursor()) {
      assertThat(cursor.execute().next()).isTrue();
      bytes[0] ^= 1;
      server.put("swapped.vortex", bytes);
      assertThatThrownBy(
              () -> {
                while (cursor.next()) {}
              })
          .isInstanceOf(EddyIoException.class)
          .hasMessageContaining("has been replaced");
    }
    assertThat(s3.version(url("swapped.vortex"))).isNotEqualTo(before);
    assertThatThrownBy(() -> before.pull(folder.resolve("stale")))
        .hasMessageContaining("has been replaced");
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"PUT .*partNumber=2.*", "POST .*uploadId.*", "abandoned"})
  void aFailedUploadPublishesNothingAndLeavesNoParts(String failing) {
    write("kept.vortex", 7);
    proxy.faults = request -> request.matches(failing) ? Fault.UNAVAILABLE : Fault.NONE;
    assertThatThrownBy(
            () -> {
              try (TableWriter writer =
                  eddy.write(s3.sink(url("kept.vortex")), Trades.SCHEMA).open()) {
                Trades.add(writer, 0, ROWS);
                if (failing.equals("abandoned")) {
                  throw new EddyIoException("the source of the rows has failed");
                }
                writer.commit();
              }
            })
        .isInstanceOf(EddyIoException.class);
    assertThat(proxy.requests()).anyMatch(request -> request.contains("partNumber=1"));
    assertThat(s3.open(eddy, url("kept.vortex")).select().prepare(Id.class).list())
        .containsExactly(new Id(7));
    assertThat(server.client.listMultipartUploads(r -> r.bucket(BUCKET)).uploads()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, ROWS})
  void aSinkForANewObjectLeavesAnOldOneAlone(long rows) {
    String key = url("once-" + rows + ".vortex");
    Trades.write(eddy.write(s3.sinkIfAbsent(key), Trades.SCHEMA), 0, rows);
    assertThatThrownBy(
            () -> Trades.write(eddy.write(s3.sinkIfAbsent(key), Trades.SCHEMA), 0, rows + 1))
        .hasMessageContaining("exists already");
    assertThat(s3.open(eddy, key).rowCount()).isEqualTo(rows);
  }

  @Test
  void aPulledVersionHasTheSameColumnsAndServesASwap() {
    write("users/region=eu/v1/tier=1/0.vortex", 1, 2);
    S3Version version = s3.version(url("users/region=eu/v1"));
    TableRef users = new TableRef(version.open(eddy));
    RecordQuery<String> all = users.select("region || tier || id").prepare(String.class);
    users.replace(eddy.open(version.pull(folder.resolve("v1"))));
    proxy.faults = _ -> Fault.DROP;
    assertThat(all.list()).containsExactly("eu11", "eu12");
    assertThatThrownBy(() -> version.pull(folder.resolve("v1")))
        .hasMessageContaining("exists already");
  }

  @Test
  void noFailureShowsACredential() {
    for (String[] keys :
        new String[][] {{"UNKNOWNACCESSKEY", "hunter2"}, {SeaweedFs.ACCESS_KEY, "hunter2"}}) {
      try (S3Client refused = connect(SeaweedFs.clientOf(proxy.port(), keys[0], keys[1]))) {
        S3Files files = S3Files.of(refused);
        List<Runnable> calls =
            List.of(
                () -> files.open(eddy, url("trades.vortex")),
                () -> files.source(url("trades.vortex")),
                () -> files.version("s3://" + keys[0] + ":" + keys[1] + "@market/trades.vortex"),
                () ->
                    eddy.write(files.sink(url("denied.vortex")), Schema.of(Id.class))
                        .writeAll(List.of()));
        for (Runnable call : calls) {
          assertThatThrownBy(call::run)
              .satisfies(failure ->
                  assertThat(traceOf(failure))
                      .doesNotContain(keys)
                      .doesNotContain("Signature=", "awssdk.services"));
        }
        assertThatThrownBy(calls.getFirst()::run).hasMessageContaining("(status 403)");
      }
    }
  }

  private static String traceOf(Throwable failure) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }
}
