package dev.eddy.http;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.eddy.error.EddyIoException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// One range of a file, through redirects, timeouts, retries and short answers. Thread-safe, and
/// never blocks.
///
/// Only the current try may touch what is [Wanted], and only under this object's lock. So a late
/// answer never writes to memory that has been given back.
final class Download {
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final int MAX_REDIRECTS = 5;
  private static final long FIRST_PAUSE_NANOS = 100_000_000;

  private final Endpoint endpoint;
  private final Wanted wanted;
  private final Consumer<Download> onEnd;

  // Guarded by this.
  private @Nullable Try current;
  private int failures;
  private boolean ended;

  Download(Endpoint endpoint, Wanted wanted, Consumer<Download> onEnd) {
    this.endpoint = endpoint;
    this.wanted = wanted;
    this.onEnd = onEnd;
  }

  void start() {
    send(endpoint.address, 0);
  }

  void abort(EddyIoException reason) {
    end(reason);
  }

  private void send(Address target, int redirects) {
    Try next = new Try(target, redirects);
    synchronized (this) {
      if (ended) {
        return;
      }
      current = next;
      next.watch();
    }
    try {
      HttpRequest.Builder request = endpoint.request(target);
      wanted.addHeaders(request);
      next.follow(endpoint.client.sendAsync(request.build(), next::begin));
    } catch (Setback setback) {
      next.fail(setback);
    } catch (RuntimeException e) {
      next.fail(
          Setback.lasting("the client refused the request (" + e.getClass().getSimpleName() + ")"));
    }
  }

  /// Follows a response that was read to its end. Each request has its own retries.
  private void advance(long length) {
    boolean more;
    synchronized (this) {
      failures = 0;
      more = !ended && wanted.advance(length);
    }
    if (more) {
      start();
    } else {
      end(null);
    }
  }

  private void retryOrFail(Setback setback) {
    int tries;
    synchronized (this) {
      tries = ++failures;
    }
    if (setback.retryAfter != null && tries <= endpoint.retries) {
      // The jitter keeps requests that failed together from returning together.
      long pause =
          ThreadLocalRandom.current().nextLong(FIRST_PAUSE_NANOS / 2, FIRST_PAUSE_NANOS)
              << (tries - 1);
      long wait =
          Math.min(Math.max(pause, setback.retryAfter.toNanos()), endpoint.timeout.toNanos());
      CompletableFuture.delayedExecutor(wait, NANOSECONDS).execute(this::start);
    } else {
      String after = tries > 1 ? " (tried " + tries + " times)" : "";
      // On another thread, lest a queue of downloads that fail at once should recurse.
      ForkJoinPool.commonPool()
          .execute(() ->
              end(new EddyIoException(endpoint.name() + ": " + setback.getMessage() + after)));
    }
  }

  private void end(@Nullable EddyIoException failure) {
    Try interrupted;
    synchronized (this) {
      if (ended) {
        return;
      }
      ended = true;
      interrupted = current;
      current = null;
    }
    if (interrupted != null) {
      interrupted.hangUp();
    }
    wanted.end(failure);
    onEnd.accept(this);
  }

  /// One request and its response.
  private final class Try implements HttpResponse.BodySubscriber<Boolean> {
    private final Address target;
    private final int redirects;
    private final CompletableFuture<Boolean> body = new CompletableFuture<>();
    private volatile @Nullable Future<?> exchange;
    private volatile @Nullable Future<?> watchdog;
    private volatile boolean hungUp;

    // Guarded by the download.
    private long lastHeard = System.nanoTime();
    private long expected;
    private long received;

    Try(Address target, int redirects) {
      this.target = target;
      this.redirects = redirects;
    }

    void follow(CompletableFuture<?> sent) {
      exchange = sent;
      var _ =
          sent.exceptionally(failure -> {
            onError(failure);
            return null;
          });
      if (hungUp) {
        sent.cancel(true);
      }
    }

    /// The JDK's own timeout ends with the headers, and a body can stall too.
    void watch() {
      Duration timeout = endpoint.timeout;
      synchronized (Download.this) {
        long left = timeout.toNanos() - (System.nanoTime() - lastHeard);
        if (current == this) {
          Runnable next =
              left > 0
                  ? this::watch
                  : () ->
                      fail(
                          Setback.passing(
                              "the server was silent for " + timeout.toMillis() + " ms"));
          watchdog = ForkJoinPool.commonPool().schedule(next, left, NANOSECONDS);
        }
      }
    }

    HttpResponse.BodySubscriber<Boolean> begin(HttpResponse.ResponseInfo response) {
      try {
        if (REDIRECTS.contains(response.statusCode())) {
          redirect(response);
        } else if (accept(response) == 0 && retire()) {
          hangUp();
          advance(0);
        }
      } catch (Setback setback) {
        fail(setback);
      }
      return this;
    }

    private long accept(HttpResponse.ResponseInfo response) throws Setback {
      synchronized (Download.this) {
        lastHeard = System.nanoTime();
        expected = current == this ? wanted.begin(response) : 0;
        return expected;
      }
    }

    private void redirect(HttpResponse.ResponseInfo response) throws Setback {
      if (redirects == MAX_REDIRECTS) {
        throw Setback.lasting("the server redirects more than " + MAX_REDIRECTS + " times");
      }
      String location = response.headers().firstValue("Location").orElse(null);
      if (location == null) {
        throw Setback.ofStatus(response);
      }
      Address next = target.follow(location);
      if (retire()) {
        hangUp();
        send(next, redirects + 1);
      }
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      if (hungUp) {
        subscription.cancel();
      } else {
        subscription.request(Long.MAX_VALUE);
      }
    }

    @Override
    public void onNext(List<ByteBuffer> parts) {
      try {
        for (ByteBuffer part : parts) {
          take(part);
        }
      } catch (Setback setback) {
        fail(setback);
      }
    }

    private void take(ByteBuffer part) throws Setback {
      synchronized (Download.this) {
        int length = part.remaining();
        if (current != this) {
          return;
        }
        if (expected != ContentRange.UNKNOWN && length > expected - received) {
          throw Setback.lasting("the server sent more bytes than it announced");
        }
        wanted.put(received, part);
        received += length;
        lastHeard = System.nanoTime();
      }
    }

    @Override
    public void onComplete() {
      body.complete(true);
      long length;
      boolean whole;
      synchronized (Download.this) {
        length = received;
        whole = received == expected || expected == ContentRange.UNKNOWN;
      }
      if (!whole) {
        fail(Setback.passing("the server's answer was cut short"));
      } else if (retire()) {
        advance(length);
      }
    }

    @Override
    public void onError(Throwable failure) {
      fail(Setback.of(failure));
    }

    @Override
    public CompletionStage<Boolean> getBody() {
      return body;
    }

    void fail(Setback setback) {
      if (retire()) {
        hangUp();
        retryOrFail(setback);
      }
    }

    /// Returns true once, to whoever settles this try.
    private boolean retire() {
      synchronized (Download.this) {
        if (current != this) {
          return false;
        }
        current = null;
      }
      cancel(watchdog, false);
      return true;
    }

    void hangUp() {
      hungUp = true;
      cancel(watchdog, false);
      cancel(exchange, true);
      body.complete(false);
    }
  }

  private static void cancel(@Nullable Future<?> task, boolean abruptly) {
    if (task != null) {
      task.cancel(abruptly);
    }
  }
}
