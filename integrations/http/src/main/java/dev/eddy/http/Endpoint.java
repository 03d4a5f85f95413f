package dev.eddy.http;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Where a source's requests go, and how. Thread-safe.
final class Endpoint implements AutoCloseable {
  final Address address;
  final HttpClient client;
  final Duration timeout;
  final int retries;
  private final List<Header> headers;
  private final boolean ownsClient;

  Endpoint(
      Address address,
      List<Header> headers,
      @Nullable HttpClient borrowed,
      Duration timeout,
      int retries) {
    this.address = address;
    this.headers = headers;
    this.timeout = timeout;
    this.retries = retries;
    ownsClient = borrowed == null;
    // Several connections carry more bytes than HTTP/2's one.
    client =
        borrowed != null
            ? borrowed
            : HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  }

  String name() {
    return address.toString();
  }

  /// A request to `target`, which gets the caller's secrets only if it is the server they named.
  HttpRequest.Builder request(Address target) throws Setback {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(target.url()).header("Accept-Encoding", "identity");
    if (target.hasOriginOf(address)) {
      for (Header header : headers) {
        header.addTo(request);
      }
      String user = address.authorization();
      if (user != null
          && headers.stream()
              .noneMatch(header -> header.name().equalsIgnoreCase("Authorization"))) {
        request.header("Authorization", user);
      }
    }
    return request;
  }

  @Override
  public void close() {
    if (ownsClient) {
      client.shutdownNow();
    }
  }
}
