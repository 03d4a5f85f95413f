package dev.eddy.http;

import java.net.http.HttpResponse;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The bytes that a response says it holds, of a file of `size`.
record ContentRange(long begin, long end, long size) {
  static final long UNKNOWN = -1;

  private static final Pattern SATISFIED =
      Pattern.compile("(?i)bytes ([0-9]{1,18})-([0-9]{1,18})/([0-9]{1,18})");
  private static final Pattern UNSATISFIED = Pattern.compile("(?i)(?:bytes )?\\*/([0-9]{1,18})");

  /// The range of a partial response, which has at least one byte.
  static ContentRange of(HttpResponse.ResponseInfo response) throws Setback {
    if (response.statusCode() == 200) {
      throw rangesIgnored();
    }
    if (response.statusCode() != 206) {
      throw Setback.ofStatus(response);
    }
    requireUncompressed(response);
    Matcher parts = match(SATISFIED, response);
    if (!parts.matches()) {
      throw Setback.lasting("the server's answer has no Content-Range with the file's size");
    }
    ContentRange range =
        new ContentRange(
            Long.parseLong(parts.group(1)),
            Long.parseLong(parts.group(2)) + 1,
            Long.parseLong(parts.group(3)));
    if (range.begin >= range.end || range.end > range.size) {
      throw Setback.lasting("the server's answer has an impossible Content-Range");
    }
    return range;
  }

  /// The file's size, from a response of any status; [#UNKNOWN] if it does not say.
  static long sizeIn(HttpResponse.ResponseInfo response) {
    if (response.statusCode() == 200) {
      String length = response.headers().firstValue("Content-Length").orElse("");
      return length.matches("[0-9]{1,18}") ? Long.parseLong(length) : UNKNOWN;
    }
    Matcher parts = match(response.statusCode() == 206 ? SATISFIED : UNSATISFIED, response);
    return parts.matches() ? Long.parseLong(parts.group(parts.groupCount())) : UNKNOWN;
  }

  private static Matcher match(Pattern form, HttpResponse.ResponseInfo response) {
    return form.matcher(response.headers().firstValue("Content-Range").orElse(""));
  }

  static void requireUncompressed(HttpResponse.ResponseInfo response) throws Setback {
    String encoding = response.headers().firstValue("Content-Encoding").orElse("identity");
    if (!encoding.equalsIgnoreCase("identity")) {
      throw Setback.lasting("the server compresses the file, so its ranges are of no use");
    }
  }

  static Setback rangesIgnored() {
    return Setback.lasting(
        "the server ignores range requests. Download the file, or serve it from one that honours them");
  }

  static String header(long begin, long end) {
    return "bytes=" + begin + "-" + (end - 1);
  }

  long length() {
    return end - begin;
  }
}
