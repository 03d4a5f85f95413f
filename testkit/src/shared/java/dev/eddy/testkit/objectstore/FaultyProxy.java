package dev.eddy.testkit.objectstore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Passes HTTP on to a port of the loopback interface, late or badly. It changes no byte, so
/// signatures hold.
public final class FaultyProxy implements AutoCloseable {
  public enum Fault {
    NONE,
    /// Answers 503 itself.
    UNAVAILABLE,
    /// Hangs up before the server hears of it.
    DROP,
    /// Hangs up within the response's body.
    CUT,
    /// Never answers.
    STALL
  }

  private static final Pattern LENGTH = Pattern.compile("(?i)\r\ncontent-length: *([0-9]+)");
  private static final int BYTES_BEFORE_CUT = 1500;

  private final ServerSocket listener = new ServerSocket(0, 256, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final int serverPort;

  public volatile int delayMillis;

  /// Chooses by a request's first line.
  public volatile Function<String, Fault> faults = _ -> Fault.NONE;

  // Guarded by this.
  private final List<String> requests = new ArrayList<>();
  private int delayed;
  private int mostDelayed;
  private int roundTrips;
  private int roundTripsEnded;

  public FaultyProxy(int serverPort) throws IOException {
    this.serverPort = serverPort;
    Thread.ofPlatform().daemon().start(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  public synchronized void resetCounts() {
    requests.clear();
    mostDelayed = 0;
    roundTrips = 0;
    roundTripsEnded = 0;
  }

  /// The first line of each.
  public synchronized List<String> requests() {
    return List.copyOf(requests);
  }

  /// The most requests that were being delayed at once.
  public synchronized int mostInFlight() {
    return mostDelayed;
  }

  /// The longest chain of requests, each of which began after the delay of the one before it.
  public synchronized int roundTrips() {
    return roundTrips;
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Thread.ofPlatform().daemon().start(() -> serve(client));
      }
    } catch (IOException _) {
      // It has been closed.
    }
  }

  private void serve(Socket client) {
    sockets.add(client);
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      AtomicLong allowed = new AtomicLong();
      Thread.ofPlatform().daemon().start(() -> answer(server, client, allowed));
      InputStream in = new BufferedInputStream(client.getInputStream());
      for (String head = head(in); head != null; head = head(in)) {
        String line = head.substring(0, head.indexOf('\r'));
        delay(line);
        Fault fault = faults.apply(line);
        if (fault == Fault.UNAVAILABLE) {
          String refusal =
              "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
          client.getOutputStream().write(refusal.getBytes(ISO_8859_1));
        }
        if (fault == Fault.UNAVAILABLE || fault == Fault.STALL) {
          in.transferTo(OutputStream.nullOutputStream());
        }
        if (fault != Fault.NONE && fault != Fault.CUT) {
          return;
        }
        allowed.set(fault == Fault.CUT ? BYTES_BEFORE_CUT : Long.MAX_VALUE);
        server.getOutputStream().write(head.getBytes(ISO_8859_1));
        Matcher length = LENGTH.matcher(head);
        server
            .getOutputStream()
            .write(in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0));
      }
    } catch (IOException | InterruptedException _) {
      // One side has hung up.
    } finally {
      sockets.remove(client);
    }
  }

  private void delay(String request) throws InterruptedException {
    int trip;
    synchronized (this) {
      requests.add(request);
      mostDelayed = Math.max(mostDelayed, ++delayed);
      trip = roundTripsEnded + 1;
      roundTrips = Math.max(roundTrips, trip);
    }
    Thread.sleep(delayMillis);
    synchronized (this) {
      delayed--;
      roundTripsEnded = Math.max(roundTripsEnded, trip);
    }
  }

  /// Null at the end of the stream.
  private static String head(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    for (int last = 0; last != 0x0D0A0D0A; ) {
      int next = in.read();
      if (next < 0) {
        return null;
      }
      head.append((char) next);
      last = last << 8 | next;
    }
    return head.toString();
  }

  private static void answer(Socket server, Socket client, AtomicLong allowed) {
    byte[] buffer = new byte[128 << 10];
    try (client) {
      for (int count; (count = server.getInputStream().read(buffer)) >= 0; ) {
        long left = allowed.getAndAdd(-count);
        client.getOutputStream().write(buffer, 0, (int) Math.min(count, left));
        if (left < count) {
          return;
        }
      }
    } catch (IOException _) {
      // One side has hung up.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
