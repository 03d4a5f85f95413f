package dev.eddy.s3;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A bucket and a key, as `s3://bucket/key` names them. The key stands as it is, with no escapes.
record Location(String bucket, String key) {
  private static final Pattern URL = Pattern.compile("(?si)s3://([\\w.-]+)(?:/(.*))?");

  static Location parse(String url) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      // It is not quoted, since people do put their secret keys in URLs.
      throw new IllegalArgumentException(
          "an S3 location is written s3://BUCKET/KEY, with no credentials in it");
    }
    return new Location(parts.group(1), Objects.requireNonNullElse(parts.group(2), ""));
  }

  Location withKey(String other) {
    return new Location(bucket, other);
  }

  boolean isFolder() {
    return key.isEmpty() || key.endsWith("/");
  }

  @Override
  public String toString() {
    return "s3://" + bucket + "/" + key;
  }
}
