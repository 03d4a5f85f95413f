package dev.eddy.http;

import java.net.http.HttpResponse;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The bytes that a response says it holds, of a file of `size`.
record ContentRange(long begin, long end, long size) {
  private static final Pattern FORM =
      Pattern.compile("(?i)bytes ([0-9]{1,18})-([0-9]{1,18})/([0-9]{1,18})");

  static ContentRange of(HttpResponse.ResponseInfo response) throws Setback {
    if (response.statusCode() == 200) {
      throw Setback.lasting(
          "the server ignores range requests. Download the file, or serve it from one that honours them");
    }
    if (response.statusCode() != 206) {
      throw Setback.ofStatus(response);
    }
    if (!response
        .headers()
        .firstValue("Content-Encoding")
        .orElse("identity")
        .equalsIgnoreCase("identity")) {
      throw Setback.lasting("the server compresses the file, so its ranges are of no use");
    }
    Matcher parts = FORM.matcher(response.headers().firstValue("Content-Range").orElse(""));
    if (!parts.matches()) {
      throw Setback.lasting("the server's answer has no Content-Range with the file's size");
    }
    return new ContentRange(
        Long.parseLong(parts.group(1)),
        Long.parseLong(parts.group(2)) + 1,
        Long.parseLong(parts.group(3)));
  }

  static String header(long begin, long end) {
    return "bytes=" + begin + "-" + (end - 1);
  }

  void require(long wantedBegin, long wantedEnd) throws Setback {
    if (begin != wantedBegin || end != wantedEnd) {
      throw Setback.lasting(
          "the server sent %s when asked for %s"
              .formatted(header(begin, end), header(wantedBegin, wantedEnd)));
    }
  }
}
