package dev.eddy.http;

import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/// What tells one version of a file from the next: its size, and whatever the server adds.
record Version(long size, @Nullable String tag, @Nullable String modified) {
  static Version of(long size, HttpHeaders headers) {
    return new Version(
        size,
        headers.firstValue("ETag").orElse(null),
        headers.firstValue("Last-Modified").orElse(null));
  }

  static Setback changed() {
    return Setback.lasting("the file has changed since it was opened. Open it again");
  }

  void addCondition(HttpRequest.Builder request) {
    // A weak tag never satisfies If-Match, and some servers fail a tag that lacks its quotes.
    if (tag != null && tag.startsWith("\"")) {
      request.header("If-Match", tag);
    }
  }

  /// Servers and caches may ignore the condition, so each answer is checked too. Replicas of one
  /// version can differ in their times, which therefore count only where there is no tag.
  void requireSame(Version seen) throws Setback {
    boolean same =
        (tag != null && seen.tag != null)
            ? tag.equals(seen.tag)
            : modified == null || seen.modified == null || modified.equals(seen.modified);
    if (!same || size != seen.size) {
      throw changed();
    }
  }
}
