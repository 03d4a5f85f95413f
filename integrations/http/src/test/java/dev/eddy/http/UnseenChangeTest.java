package dev.eddy.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import dev.eddy.Table;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyIoException;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// A file changes and keeps its size, on a server whose headers may not show it.
class UnseenChangeTest extends ServedFile {
  private static final String MONDAY = "Mon, 01 Jan 2024 00:00:00 GMT";
  private static final byte[] CHECKED = Events.write(20_000, 0, 2048);
  private static final byte[] UNCHECKED = withoutChecksums(CHECKED);

  @BeforeEach
  void showNoChanges() {
    server.file = UNCHECKED;
    server.version = new Headers();
  }

  /// As other writers make them: the seal's mark is gone.
  private static byte[] withoutChecksums(byte[] file) {
    byte[] copy = file.clone();
    Arrays.fill(copy, copy.length - 16, copy.length - 8, (byte) 0);
    return copy;
  }

  /// Another value in one row, with all the metadata as it was.
  private static byte[] edited(byte[] file) {
    byte[] copy = file.clone();
    copy[10_000]++;
    return copy;
  }

  private Table open() {
    return eddy.open(HttpSource.open(server.url()));
  }

  @Test
  void withNoStrongValidatorTheOldRowsAreKept() {
    for (Headers version : List.of(new Headers(), Headers.of("ETag", "W/\"same\""))) {
      server.version = version;
      server.file = UNCHECKED;
      Table table = open();
      server.file = edited(UNCHECKED);
      Events.readAll(table);
      assertThatThrownBy(() -> Events.readAll(open())).hasMessageContaining("is wrong");
    }
  }

  @Test
  void piecesOfTwoVersionsAreNotJoined() {
    server.usual = exchange -> server.shortRange(exchange, 100_000, true);
    Events.readAll(open());
    server.script.addAll(List.of(server.usual, server.usual));
    server.usual =
        exchange -> {
          server.file = edited(UNCHECKED);
          server.shortRange(exchange, 100_000, true);
        };
    assertThatThrownBy(this::open).hasMessageContaining("has changed");
  }

  @Test
  void checksumsStandInForValidators() {
    server.file = CHECKED;
    Table table = open();
    assertThat(server.requests).hasSize(1);
    server.file = edited(CHECKED);
    assertThatThrownBy(() -> Events.readAll(table)).isInstanceOf(CorruptFileException.class);
  }

  @Test
  void aLargeFileIsRefusedUnlessItIsKnownNotToChange() {
    server.file = new byte[(16 << 20) + 1];
    assertThatThrownBy(this::open)
        .isInstanceOf(EddyIoException.class)
        .hasMessageContainingAll("ETag", "assumeUnchanged()");
    try (HttpSource source = HttpSource.builder(server.url()).assumeUnchanged().open()) {
      assertThat(source.size()).isEqualTo(server.file.length);
    }
    assertThat(server.requests).hasSize(2);
  }

  @Test
  void aWeakTagDoesNotHideANewTime() {
    server.version = Headers.of("ETag", "W/\"same\"", "Last-Modified", MONDAY);
    Table table = open();
    Events.readAll(table);
    server.version =
        Headers.of("ETag", "W/\"same\"", "Last-Modified", "Tue, 02 Jan 2024 00:00:00 GMT");
    assertThatThrownBy(() -> Events.readAll(table)).hasMessageContaining("has changed");
  }

  @Test
  void replicasWithOneStrongTagMayDifferInTheirTimes() {
    server.version = Headers.of("ETag", "\"same\"", "Last-Modified", MONDAY);
    Table table = open();
    server.version =
        Headers.of("ETag", "\"same\"", "Last-Modified", "Tue, 02 Jan 2024 00:00:00 GMT");
    Events.readAll(table);
  }

  @Test
  void aValidatorThatVanishesProvesNothing() {
    server.version = Headers.of("ETag", "\"one\"");
    Table table = open();
    server.version = new Headers();
    assertThatThrownBy(() -> Events.readAll(table)).hasMessageContaining("may have changed");
  }

  @Test
  void aFileIsUnsettledDuringTheSecondOfItsLastChange() {
    assertThat(unsettledAt("Mon, 01 Jan 2024 00:00:00 GMT")).isGreaterThan(Duration.ofSeconds(1));
    assertThat(unsettledAt("Sun, 31 Dec 2023 23:59:59 GMT")).isGreaterThan(Duration.ofSeconds(2));
    assertThat(unsettledAt("Mon, 01 Jan 2024 00:00:01 GMT")).isZero();
    assertThat(unsettledAt("Sun, 31 Dec 2023 00:00:00 GMT")).isZero();
  }

  private static Duration unsettledAt(String date) {
    Headers headers = Headers.of("Last-Modified", MONDAY, "Date", date);
    return Version.of(1, HttpHeaders.of(headers, (_, _) -> true)).unsettled();
  }

  @Test
  void aSecondChangeWithinOneSecondDoesNotMixWithTheFirst() {
    // The server first has a file with another last value, and the same size and time.
    byte[] earlier = UNCHECKED.clone();
    earlier[earlier.length - 30_000]++;
    server.script.add(exchange -> {
      // A second ahead, so that it is unsettled even if the clock ticks before the answer.
      ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC).plusSeconds(1);
      server.version =
          Headers.of("Last-Modified", DateTimeFormatter.RFC_1123_DATE_TIME.format(now));
      server.file = earlier;
      server.range(exchange);
      server.file = UNCHECKED;
    });
    Table table = open();
    assertThat(server.requests).hasSize(2);
    Events.readAll(table);
  }
}
