package dev.eddy.http;

import static dev.eddy.http.ScriptedServer.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import dev.eddy.Table;
import dev.eddy.error.EddyIoException;
import dev.eddy.http.ScriptedServer.Answer;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The ways in which servers that honour ranges still differ from nginx.
class ServerHabitsTest extends ServedFile {
  private static final byte[] SMALL = Events.write(500, 0, 8192);
  private static final byte[] LARGE = Events.write(20_000, 0, 2048);

  private Table open() {
    server.requests.clear();
    return eddy.open(HttpSource.builder(server.url()).retries(1).open());
  }

  private void assertReads(byte[] file, Answer answer, int requestsToOpen) {
    server.file = file;
    server.usual = answer;
    Table table = open();
    assertThat(server.requests).hasSize(requestsToOpen);
    assertThat(table.rowCount()).isEqualTo(file == SMALL ? 500 : 20_000);
    Events.readAll(table);
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 404, 405, 416, 500, 501})
  void aRefusedSuffixIsAskedForFromTheStart(int code) {
    for (byte[] file : List.of(SMALL, LARGE)) {
      assertReads(file, server.forSuffixes(status(code)), 3);
    }
  }

  @Test
  void aRefusalThatGivesTheSizeSavesARequest() {
    for (byte[] file : List.of(SMALL, LARGE)) {
      assertReads(
          file, server.forSuffixes(status(416, "Content-Range", "bytes */" + file.length)), 2);
    }
  }

  @Test
  void aMisreadSuffixIsAskedForFromTheStart() {
    assertReads(LARGE, server.forSuffixes(exchange -> server.send(exchange, 0, 65_537, 65_537)), 2);
    assertReads(SMALL, server.forSuffixes(status(206, "Content-Range", "bytes -99-9/10")), 3);
    assertReads(LARGE, server.forSuffixes(server::whole), 2);
    assertReads(LARGE, server.forSuffixes(server::wholeOfUnknownLength), 3);
  }

  @Test
  void aSmallFileMayComeWhole() {
    assertReads(SMALL, server::whole, 1);
    assertReads(SMALL, server::wholeOfUnknownLength, 2);
    for (Answer whole : List.<Answer>of(server::whole, server::wholeOfUnknownLength)) {
      server.script.add(status(416, "Content-Range", "bytes */" + SMALL.length));
      assertReads(SMALL, whole, 2);
    }
    server.file = LARGE;
    assertThatThrownBy(this::open).hasMessageContaining("ignores range requests");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theRestOfAShortAnswerIsAskedFor(boolean fromStart) {
    assertReads(SMALL, exchange -> server.shortRange(exchange, SMALL.length - 1, fromStart), 2);
    assertReads(LARGE, exchange -> server.shortRange(exchange, 20_000, fromStart), 4);
  }

  @Test
  void shortAnswersOfAnyLengthMixWithFailures() {
    Random random = new Random(1);
    AtomicInteger count = new AtomicInteger();
    server.file = LARGE;
    server.usual =
        exchange -> {
          if (count.incrementAndGet() % 4 == 0) {
            server.send(exchange, 0, 2);
          } else {
            server.shortRange(exchange, 1 + random.nextInt(20_000), random.nextBoolean());
          }
        };
    // One retry is enough only if each request has its own.
    Events.readAll(eddy.open(HttpSource.builder(server.url()).retries(1).maxRequests(1).open()));
    assertThat(count).hasValueGreaterThan(12);
  }

  @Test
  void aChangeBetweenShortAnswersIsSeen() {
    server.script.add(exchange -> server.shortRange(exchange, 100, true));
    server.usual =
        exchange -> {
          server.version = Headers.of("ETag", "\"two\"");
          server.range(exchange);
        };
    assertThatThrownBy(this::open).hasMessageContaining("has changed");
  }

  @Test
  void anAnswerWithNoBytesIsNotAskedForAgainAndAgain() {
    Table table = open();
    server.usual = status(206, "Content-Range", "bytes 64-63/" + Events.FILE.length);
    assertThatThrownBy(() -> Events.readAll(table))
        .isInstanceOf(EddyIoException.class)
        .hasMessageContaining("impossible Content-Range");
    assertThatThrownBy(this::open).hasMessageContaining("impossible Content-Range");
  }
}
