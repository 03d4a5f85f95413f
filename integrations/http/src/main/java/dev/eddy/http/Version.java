package dev.eddy.http;

import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/// What tells one version of a file from the next: its size, and the server's validators.
///
/// @param unsettled how long after the response a change could still leave the validators the same
/// @param mustRecur whether only the validators would show a change, so each response needs them
record Version(
    long size,
    @Nullable String tag,
    @Nullable String modified,
    Duration unsettled,
    boolean mustRecur) {
  static final Version EMPTY = new Version(0, null, null, Duration.ZERO, false);

  /// HTTP's times count whole seconds, and a file system's clock lags a little.
  private static final Duration TICK = Duration.ofMillis(1100);

  static Version of(long size, HttpHeaders headers) {
    return new Version(
        size,
        headers.firstValue("ETag").orElse(null),
        headers.firstValue("Last-Modified").orElse(null),
        unsettled(headers),
        false);
  }

  /// Many servers make their tags from the same time, so a tag is no reason to skip this.
  private static Duration unsettled(HttpHeaders headers) {
    Instant modified = time(headers, "Last-Modified");
    if (modified == null) {
      return Duration.ZERO;
    }
    Instant date = time(headers, "Date");
    long age = (date != null ? date : Instant.now()).getEpochSecond() - modified.getEpochSecond();
    // A server's Date may be a second stale. A change would replace any time further ahead.
    return age == 0 || age == -1 ? TICK.multipliedBy(1 - age) : Duration.ZERO;
  }

  private static @Nullable Instant time(HttpHeaders headers, String name) {
    try {
      return DateTimeFormatter.RFC_1123_DATE_TIME.parse(
          headers.firstValue(name).orElse(""), Instant::from);
    } catch (DateTimeParseException _) {
      return null;
    }
  }

  /// The range of an answer to a request for bytes that the file is known to have.
  ///
  /// @param opened the version that it must be of, if there is one yet
  static ContentRange rangeOf(HttpResponse.ResponseInfo response, @Nullable Version opened)
      throws Setback {
    if (opened == null) {
      return ContentRange.of(response);
    }
    if (response.statusCode() == 412 || response.statusCode() == 416) {
      throw changed();
    }
    ContentRange sent = ContentRange.of(response);
    opened.requireSame(of(sent.size(), response.headers()));
    return sent;
  }

  static Setback changed() {
    return Setback.lasting("the file has changed since it was opened. Open it again");
  }

  Version withSize(long bytes) {
    return new Version(bytes, tag, modified, unsettled, mustRecur);
  }

  Version reliedOn() {
    return new Version(size, tag, modified, unsettled, true);
  }

  /// A weak tag may stay the same while the bytes change.
  private boolean hasStrongTag() {
    return tag != null && !tag.startsWith("W/");
  }

  boolean showsChanges() {
    return hasStrongTag() || modified != null;
  }

  void addCondition(HttpRequest.Builder request) {
    // A weak tag never satisfies If-Match, and some servers fail a tag that lacks its quotes.
    if (tag != null && tag.startsWith("\"")) {
      request.header("If-Match", tag);
    }
  }

  /// Servers and caches may ignore the condition, so each answer is checked too. Replicas of one
  /// version can differ in their times, which therefore count only where there is no strong tag.
  void requireSame(Version seen) throws Setback {
    if (size != seen.size || (tag != null && seen.tag != null && !tag.equals(seen.tag))) {
      throw changed();
    }
    if (hasStrongTag() && seen.tag != null) {
      return;
    }
    if (modified != null && seen.modified != null) {
      if (!modified.equals(seen.modified)) {
        throw changed();
      }
    } else if (mustRecur) {
      throw Setback.lasting(
          "the server left out the ETag or Last-Modified that it sent at first, so the file may have"
              + " changed. Open it again");
    }
  }
}
