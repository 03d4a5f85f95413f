package dev.eddy.http;

import java.net.ConnectException;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Set;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/// Why a request failed, in our own words. It has no cause, since the JDK's messages may quote a
/// URL or whatever the server sent.
final class Setback extends Exception {
  private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);

  /// The least wait before another try; null if another would not help.
  final @Nullable Duration retryAfter;

  private Setback(String reason, @Nullable Duration retryAfter) {
    super(reason, null, false, false);
    this.retryAfter = retryAfter;
  }

  static Setback lasting(String reason) {
    return new Setback(reason, null);
  }

  static Setback passing(String reason) {
    return new Setback(reason, Duration.ZERO);
  }

  static Setback ofStatus(HttpResponse.ResponseInfo response) {
    int status = response.statusCode();
    String reason =
        "the server answered with status "
            + status
            + switch (status) {
              case 401, 403 -> ". Check the credentials, and whether they have expired";
              case 404, 410 -> ": there is no such file";
              default -> "";
            };
    String seconds = response.headers().firstValue("Retry-After").orElse("");
    Duration wait = Duration.ofSeconds(seconds.matches("[0-9]{1,9}") ? Long.parseLong(seconds) : 0);
    return new Setback(reason, PASSING.contains(status) ? wait : null);
  }

  static Setback of(Throwable failure) {
    Setback found = null;
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      root = cause;
      found =
          switch (cause) {
            case CertificateException _ -> lasting("the server's certificate is not trusted");
            case SSLException _ -> passing("the TLS connection failed");
            case UnresolvedAddressException _ -> passing("the host's name cannot be resolved");
            case ConnectException _ -> passing("the server cannot be reached");
            default -> found;
          };
    }
    return found != null
        ? found
        : passing("the connection failed (" + root.getClass().getSimpleName() + ")");
  }
}
