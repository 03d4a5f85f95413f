package dev.eddy.http;

import static java.util.Objects.requireNonNull;

import dev.eddy.error.CancelledException;
import dev.eddy.error.EddyIoException;
import dev.eddy.io.ByteSource;
import dev.eddy.io.ReadRequest;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A file on a server that honours range requests. Give it to `Eddy.open`, which then owns it.
///
/// Thread-safe. Reads allocate on the heap, as the JDK's client does. No name or error shows the
/// URL's query, its user, or a header's value.
public final class HttpSource implements ByteSource {
  private final Endpoint endpoint;
  private final Tail tail;
  private final int maxGap;
  private final int maxRequests;

  // Guarded by this.
  private List<ReadRequest> held = new ArrayList<>();
  private final Queue<Stretch> queued = new ArrayDeque<>();
  private final Set<Download> running = new HashSet<>();
  private boolean closed;

  private HttpSource(Endpoint endpoint, int maxGap, int maxRequests, boolean assumeUnchanged) {
    this.endpoint = endpoint;
    this.maxGap = maxGap;
    this.maxRequests = maxRequests;
    try {
      tail = Tail.fetch(endpoint, assumeUnchanged);
    } catch (RuntimeException e) {
      endpoint.close();
      throw e;
    }
  }

  /// Opens a URL with the default options. See [Builder#open].
  public static HttpSource open(URI url) {
    return builder(url).open();
  }

  /// A user and password in the URL are sent as basic authentication.
  ///
  /// @throws IllegalArgumentException unless the URL is `http` or `https`, with a host
  public static Builder builder(URI url) {
    return new Builder(url);
  }

  /// The URL without its user, query and fragment.
  @Override
  public String name() {
    return endpoint.name();
  }

  @Override
  public long size() {
    return tail.version().size();
  }

  @Override
  public boolean isRemote() {
    return true;
  }

  @Override
  public void read(ReadRequest request) {
    if (tail.serve(request)) {
      return;
    }
    synchronized (this) {
      if (!closed) {
        held.add(request);
        return;
      }
    }
    request.fail(closedError());
  }

  @Override
  public void flush() {
    synchronized (this) {
      queued.addAll(Stretch.covering(held, maxGap, tail.version()));
      held = new ArrayList<>();
    }
    startQueued();
  }

  private void startQueued() {
    for (Download next = takeQueued(); next != null; next = takeQueued()) {
      next.start();
    }
  }

  private synchronized @Nullable Download takeQueued() {
    if (queued.isEmpty() || running.size() == maxRequests) {
      return null;
    }
    Download download = new Download(endpoint, queued.remove(), this::ended);
    running.add(download);
    return download;
  }

  private void ended(Download download) {
    synchronized (this) {
      running.remove(download);
    }
    startQueued();
  }

  /// Fails the reads that are under way, without waiting for the server.
  @Override
  public void close() {
    List<Stretch> unsent;
    List<Download> sent;
    synchronized (this) {
      closed = true;
      unsent = new ArrayList<>(queued);
      unsent.addAll(Stretch.covering(held, maxGap, tail.version()));
      sent = List.copyOf(running);
      queued.clear();
      held.clear();
    }
    unsent.forEach(stretch -> stretch.end(closedError()));
    sent.forEach(download -> download.abort(closedError()));
    endpoint.close();
  }

  private EddyIoException closedError() {
    return new EddyIoException(name() + " is closed");
  }

  /// The options of a source. One thread at a time. Each setter throws [IllegalArgumentException]
  /// for a value out of range.
  public static final class Builder {
    private final Address address;
    private final List<Header> headers = new ArrayList<>();
    private @Nullable HttpClient client;
    private Duration timeout = Duration.ofSeconds(30);
    private int retries = 3;
    private int maxGap = 128 << 10;
    private int maxRequests = 16;
    private boolean assumeUnchanged;

    private Builder(URI url) {
      address = new Address(url);
    }

    private static void check(boolean valid, String rule) {
      if (!valid) {
        throw new IllegalArgumentException(rule);
      }
    }

    /// Sends a header with each request, but not to another host that the server redirects to.
    public Builder header(String name, String value) {
      Header.check(name, value);
      return header(name, () -> value);
    }

    /// As [#header(String, String)], for a token that expires. The supplier is asked before each
    /// request, on any thread, and must not block.
    public Builder header(String name, Supplier<String> value) {
      Header.check(name, "");
      headers.add(new Header(name, requireNonNull(value)));
      return this;
    }

    /// Borrows a client, for its proxy, its TLS settings or its connections. By default each source
    /// has a client of its own, and so a thread.
    ///
    /// @throws IllegalArgumentException if it follows redirects, since it would take headers along
    public Builder client(HttpClient client) {
      check(
          client.followRedirects() == HttpClient.Redirect.NEVER,
          "the client must not follow redirects: the source does that itself");
      this.client = client;
      return this;
    }

    /// How long the server may stay silent, at any stage of a request, up to a day. The default is
    /// 30 seconds.
    public Builder timeout(Duration silence) {
      check(
          silence.isPositive() && silence.compareTo(Duration.ofDays(1)) <= 0,
          "the timeout must be positive, and a day at most");
      timeout = silence;
      return this;
    }

    /// How often a request is sent again after a timeout, a broken connection, or a status that
    /// invites it: 408, 429, 500, 502, 503 or 504. The default is 3, and the most is 20.
    public Builder retries(int count) {
      check(count >= 0 && count <= 20, "there are 0 to 20 retries");
      retries = count;
      return this;
    }

    /// Reads this close together share a request, and the bytes between them are dropped. The
    /// default is 128 KiB.
    public Builder maxGap(int bytes) {
      check(bytes >= 0, "the gap cannot be negative");
      maxGap = bytes;
      return this;
    }

    /// The most requests in flight. The default is 16.
    public Builder maxRequests(int count) {
      check(count >= 1, "at least 1 request must be allowed");
      maxRequests = count;
      return this;
    }

    /// Promises that the file is never replaced, as under a name made from its content. It is then
    /// read by ranges even if neither the server nor checksums would show a change.
    public Builder assumeUnchanged() {
      assumeUnchanged = true;
      return this;
    }

    /// Fetches the end of the file, and waits for it. Later reads must find the same version.
    ///
    /// @throws EddyIoException if the server refuses, cannot be reached, or ignores ranges, or if a
    ///   change to a large file could not be seen
    /// @throws CancelledException if the thread is interrupted
    public HttpSource open() {
      return new HttpSource(
          new Endpoint(address, List.copyOf(headers), client, timeout, retries),
          maxGap,
          maxRequests,
          assumeUnchanged);
    }
  }
}
