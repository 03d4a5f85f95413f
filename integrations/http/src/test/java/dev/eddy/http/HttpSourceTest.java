package dev.eddy.http;

import static dev.eddy.http.ScriptedServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.Headers;
import dev.eddy.Cursor;
import dev.eddy.Poll;
import dev.eddy.Table;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class HttpSourceTest extends ServedFile {
  private static final String SECRET = "s3cr3t";
  private static final ScriptedServer.Answer SILENCE = _ -> Thread.sleep(Duration.ofHours(1));

  /// A source with a secret wherever one can be.
  private HttpSource.Builder source() {
    String url = server.url().toString().replace("//", "//user:" + SECRET + "@");
    return HttpSource.builder(URI.create(url + "?signature=" + SECRET + "#" + SECRET))
        .header("X-Token", SECRET);
  }

  private static void assertFails(ThrowingCallable call, Class<?> kind, String words) {
    Throwable failure = catchThrowable(call);
    assertThat(failure).isInstanceOf(kind).hasMessageContaining(words);
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain(SECRET).doesNotContain("signature");
  }

  private static void assertFails(ThrowingCallable call, String words) {
    assertFails(call, EddyIoException.class, words);
  }

  @Test
  void everyRequestCarriesTheCallersHeaders() {
    AtomicInteger tokens = new AtomicInteger();
    HttpSource source = source().header("X-Fresh", () -> "t" + tokens.incrementAndGet()).open();
    assertThat(source.name()).isEqualTo(server.url().toString());
    Table table = eddy.open(source);
    Events.lookUp(table, 7);
    Events.readAll(table);
    assertThat(server.requests)
        .hasSizeGreaterThan(2)
        .allSatisfy(headers -> {
          assertThat(headers.get("X-Token")).containsExactly(SECRET);
          assertThat(headers.get("Authorization")).containsExactly("Basic dXNlcjpzM2NyM3Q=");
        });
    assertThat(server.requests).map(headers -> headers.getFirst("X-Fresh")).doesNotHaveDuplicates();
  }

  @Test
  void readsWithinTheGapShareARequest() {
    long[] requests = new long[2];
    for (int i = 0; i < 2; i++) {
      Table table = eddy.open(source().maxGap(i << 20).open());
      server.requests.clear();
      long[] rows = {390_000, 10, 300_000, 20_000, 100_000, 200_000};
      Cursor cursor = table.select("value").prepare().cursor().take(rows, rows.length);
      assertThat(cursor.next()).isTrue();
      for (int row = 0; row < rows.length; row++) {
        assertThat(cursor.batch().longs(0).get(row)).isEqualTo(Events.value(rows[row]));
      }
      requests[i] = server.requests.size();
    }
    assertThat(requests).containsExactly(6, 1);
  }

  @Test
  void noMoreRequestsAreInFlightThanAllowed() {
    AtomicInteger now = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    server.usual =
        exchange -> {
          most.accumulateAndGet(now.incrementAndGet(), Math::max);
          Thread.sleep(5);
          now.decrementAndGet();
          server.range(exchange);
        };
    Events.readAll(eddy.open(source().maxGap(0).maxRequests(1).open()));
    assertThat(most).hasValue(1);
  }

  @Test
  void passingFailuresAreRetried() {
    Table table = eddy.open(source().timeout(Duration.ofSeconds(1)).retries(8).open());
    server.script.addAll(
        List.of(
            status(503),
            status(429, "Retry-After", "999999"),
            exchange -> server.send(exchange, 0, 2),
            SILENCE,
            exchange -> {
              server.send(exchange, 0, 2);
              SILENCE.give(exchange);
            }));
    Events.readAll(table);
    assertThat(server.script).isEmpty();
  }

  @Test
  void retriesAreBoundedAndTheTableOutlivesThem() {
    server.usual = status(503);
    assertFails(source().retries(2)::open, "status 503 (tried 3 times)");
    assertThat(server.requests).hasSize(3);

    server.usual = server::range;
    Table table = eddy.open(source().retries(0).open());
    server.usual = status(500);
    assertFails(() -> Events.readAll(table), "status 500");
    server.usual = server::range;
    Events.readAll(eddy.open(source().open()));
    Events.lookUp(table, 390_000);
  }

  @Test
  void refusalsAreNotRetried() {
    server.usual = status(403);
    assertFails(source()::open, server.url() + ": the server answered with status 403");
    assertThat(server.requests).hasSize(1);
    server.requests.clear();
    server.usual = status(404);
    assertFails(source()::open, "no such file");
    assertThat(server.requests)
        .map(headers -> headers.getFirst("Range"))
        .containsExactly("bytes=-65536", "bytes=0-0");
  }

  @Test
  void silenceTimesOutBeforeAndWithinABody() {
    HttpSource.Builder source = source().timeout(Duration.ofMillis(300)).retries(0);
    server.usual = SILENCE;
    assertFails(source::open, "silent for 300 ms");
    server.usual =
        exchange -> {
          server.send(exchange, 0, 2);
          SILENCE.give(exchange);
        };
    assertFails(source::open, "silent for 300 ms");
  }

  @Test
  void aServerThatHasGoneIsNamed() {
    Table table = eddy.open(source().retries(1).open());
    server.close();
    assertFails(() -> Events.readAll(table), server.url() + ": the server cannot be reached");
  }

  @Test
  void aChangeIsSeenInWhateverTheServerTells() {
    for (String header : List.of("ETag", "Last-Modified")) {
      server.version = Headers.of(header, "W/\"one\"");
      Table table = eddy.open(source().open());
      Events.lookUp(table, 7);
      server.version = Headers.of(header, "W/\"two\"");
      assertFails(() -> Events.readAll(table), "has changed since it was opened");
    }
    server.version = new Headers();
    Table table = eddy.open(source().open());
    server.file = Arrays.copyOf(Events.FILE, Events.FILE.length + 1);
    assertFails(() -> Events.readAll(table), "has changed since it was opened");
  }

  @Test
  void wrongRangesAreRefused() {
    Table table = eddy.open(source().open());
    server.usual = server::whole;
    assertFails(source()::open, "ignores range requests");
    assertFails(() -> Events.readAll(table), "ignores range requests");
    server.usual = exchange -> server.send(exchange, 1, 1);
    assertFails(source()::open, "when asked for");
    assertFails(() -> Events.lookUp(table, 200_000), "when asked for");
    server.usual = status(206, "Content-Range", "bytes 0-9/*");
    assertFails(source()::open, "no Content-Range");
    server.usual = status(206, "Content-Encoding", "gzip");
    assertFails(source()::open, "compresses");
  }

  @Test
  void anEmptyFileIsCalledEmpty() {
    for (var answer :
        List.of(status(200), status(416, "Content-Range", "bytes */0"), status(416))) {
      server.usual = answer;
      assertFails(() -> eddy.open(source().open()), CorruptFileException.class, "is empty");
    }
  }

  @Test
  void redirectsTakeNoSecretToAnotherServer() throws IOException {
    try (ScriptedServer other = new ScriptedServer()) {
      server.usual = status(302, "Location", other.url() + "?signature=" + SECRET);
      Events.lookUp(eddy.open(source().open()), 5);
      assertThat(other.requests)
          .isNotEmpty()
          .allSatisfy(
              headers -> assertThat(headers).doesNotContainKeys("X-Token", "Authorization"));
    }
    server.usual = status(307, "Location", "/again?signature=" + SECRET);
    assertFails(source()::open, "redirects more than 5 times");
    assertThat(server.requests.getLast().get("X-Token")).containsExactly(SECRET);
    server.usual = status(301, "Location", "file:///x y?signature=" + SECRET);
    assertFails(source()::open, "no HTTP URL");
    Address secure = new Address(URI.create("https://127.0.0.1/a"));
    assertThatThrownBy(() -> secure.follow("http://127.0.0.1/a"))
        .hasMessageContaining("from HTTPS");
  }

  @Test
  void badOptionsShowNoSecret() {
    Class<?> bad = IllegalArgumentException.class;
    assertFails(() -> source().header("X-Key", SECRET + "\n"), bad, "X-Key is malformed");
    assertFails(() -> source().header("X-Key: " + SECRET, ""), bad, "name is malformed");
    assertFails(() -> source().header("range", SECRET), bad, "itself");
    assertFails(() -> HttpSource.builder(URI.create("s3://b/k?signature=1")), bad, "http://");
    assertFails(source().header("X-Key", () -> SECRET + "\n")::open, "X-Key gave no valid value");
  }

  @Test
  void closingDoesNotWaitForTheServerAndLeavesABorrowedClient() throws InterruptedException {
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      HttpSource.Builder source = source().client(client).timeout(Duration.ofHours(1));
      Table table = eddy.open(source.maxRequests(1).maxGap(0).open());
      CountDownLatch asked = new CountDownLatch(1);
      server.usual =
          exchange -> {
            asked.countDown();
            SILENCE.give(exchange);
          };
      Cursor cursor = table.select().prepare().cursor().execute();
      while (cursor.poll() != Poll.WAITING) {
        // Its reads are not out yet.
      }
      asked.await();
      table.close();
      cursor.close();
      assertThat(eddy.memoryUsed()).isZero();
      server.usual = server::range;
      Events.lookUp(eddy.open(source.open()), 1);
    }
  }
}
