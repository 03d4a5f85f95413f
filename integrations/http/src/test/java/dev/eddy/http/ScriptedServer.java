package dev.eddy.http;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/// Serves one file on the loopback interface, and misbehaves on request.
final class ScriptedServer implements AutoCloseable {
  interface Answer {
    void give(HttpExchange exchange) throws IOException, InterruptedException;
  }

  /// Each answers one request, before [#usual] takes over.
  final Queue<Answer> script = new ConcurrentLinkedQueue<>();

  final List<Headers> requests = new CopyOnWriteArrayList<>();
  volatile Answer usual = this::range;
  volatile byte[] file = Events.FILE;
  volatile Headers version = Headers.of("ETag", "\"one\"");

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  ScriptedServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 64);
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange.getRequestHeaders());
          Answer next = script.poll();
          try (exchange) {
            (next != null ? next : usual).give(exchange);
          } catch (InterruptedException _) {
            // The server is closing.
          }
        });
    server.start();
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/events.vortex");
  }

  static Answer status(int code, String... headers) {
    return exchange -> {
      exchange.getResponseHeaders().putAll(Headers.of(headers));
      exchange.sendResponseHeaders(code, -1);
    };
  }

  void whole(HttpExchange exchange) throws IOException {
    exchange.sendResponseHeaders(200, file.length);
    exchange.getResponseBody().write(file);
  }

  void wholeOfUnknownLength(HttpExchange exchange) throws IOException {
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(file);
  }

  void range(HttpExchange exchange) throws IOException {
    send(exchange, 0, 1);
  }

  /// Sends the range `shift` bytes before the one asked for, and only one part in `parts` of it.
  void send(HttpExchange exchange, int shift, int parts) throws IOException {
    Range asked = asked(exchange);
    send(exchange, asked.begin() - shift, asked.length(), asked.length() / parts);
  }

  /// Sends at most `most` bytes of the range, from its start or up to its end, and says so.
  void shortRange(HttpExchange exchange, int most, boolean fromStart) throws IOException {
    Range asked = asked(exchange);
    int length = Math.min(most, asked.length());
    send(exchange, asked.begin() + (fromStart ? 0 : asked.length() - length), length, length);
  }

  /// Gives `answer` to ranges that are counted from the end, and honours the others.
  Answer forSuffixes(Answer answer) {
    return exchange -> {
      boolean suffix = exchange.getRequestHeaders().getFirst("Range").startsWith("bytes=-");
      (suffix ? answer : (Answer) this::range).give(exchange);
    };
  }

  private record Range(int begin, int length) {}

  private Range asked(HttpExchange exchange) {
    String[] ends = exchange.getRequestHeaders().getFirst("Range").substring(6).split("-");
    int last = Integer.parseInt(ends[1]);
    int begin = ends[0].isEmpty() ? Math.max(0, file.length - last) : Integer.parseInt(ends[0]);
    return new Range(begin, (ends[0].isEmpty() ? file.length : last + 1) - begin);
  }

  void send(HttpExchange exchange, int begin, int length, int delivered) throws IOException {
    byte[] bytes = file;
    exchange.getResponseHeaders().putAll(version);
    exchange
        .getResponseHeaders()
        .set("Content-Range", "bytes %d-%d/%d".formatted(begin, begin + length - 1, bytes.length));
    exchange.sendResponseHeaders(206, length);
    exchange.getResponseBody().write(bytes, begin, delivered);
    exchange.getResponseBody().flush();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
