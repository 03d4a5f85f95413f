package dev.eddy.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/// An HTTP URL, which may hold secrets. Only [#toString] is fit for messages.
record Address(URI url) {
  Address {
    if (!isWeb(url)) {
      throw new IllegalArgumentException("the URL must start with http:// or https:// and a host");
    }
  }

  private static boolean isWeb(URI url) {
    return url.getHost() != null
        && ("http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme()));
  }

  private boolean isSecure() {
    return "https".equalsIgnoreCase(url.getScheme());
  }

  private int port() {
    return url.getPort() >= 0 ? url.getPort() : isSecure() ? 443 : 80;
  }

  boolean hasOriginOf(Address other) {
    return isSecure() == other.isSecure()
        && url.getHost().equalsIgnoreCase(other.url.getHost())
        && port() == other.port();
  }

  /// The `Authorization` header that the URL's user stands for.
  @Nullable String authorization() {
    String user = url.getUserInfo();
    if (user == null) {
      return null;
    }
    String pair = user.contains(":") ? user : user + ":";
    return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
  }

  Address follow(String location) throws Setback {
    Address next;
    try {
      next = new Address(url.resolve(location));
    } catch (IllegalArgumentException _) {
      throw Setback.lasting("the server redirects to something that is no HTTP URL");
    }
    if (isSecure() && !next.isSecure()) {
      throw Setback.lasting("the server redirects from HTTPS to " + next);
    }
    return next;
  }

  @Override
  public String toString() {
    String port = url.getPort() < 0 ? "" : ":" + url.getPort();
    return url.getScheme() + "://" + url.getHost() + port + url.getRawPath();
  }
}
