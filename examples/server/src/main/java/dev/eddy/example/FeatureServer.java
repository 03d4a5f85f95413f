package dev.eddy.example;

import dev.eddy.Query;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/// Answers lookups on the loopback interface, from one thread that never blocks on a query.
///
/// Each message is its length, as a little-endian int, and then that many bytes. A request holds
/// keys, each a stop-bit length and UTF-8. A response is [#OK] and a row for each key, as
/// `BytesAppender` writes them, all null for a missing key; or [#FAILED] and a message.
final class FeatureServer implements Runnable {
  static final byte OK = 0;
  static final byte FAILED = 1;
  static final int MAX_REQUEST_BYTES = 64 * 1024;
  private static final int MAX_CONNECTIONS = 256;

  private final Query lookup;
  private final Selector selector = Selector.open();
  private final ServerSocketChannel listener = ServerSocketChannel.open();
  private final List<Connection> connections = new ArrayList<>();
  private volatile boolean stopped;

  /// @param port 0 for any that is free
  FeatureServer(Query lookup, int port) throws IOException {
    this.lookup = lookup;
    listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
  }

  InetSocketAddress address() throws IOException {
    return (InetSocketAddress) listener.getLocalAddress();
  }

  @Override
  public void run() {
    Consumer<SelectionKey> onSelected = this::onSelected;
    try (selector;
        listener) {
      while (!stopped) {
        if (advanceAll()) {
          selector.selectNow(onSelected);
        } else {
          selector.select(onSelected);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      connections.forEach(Connection::close);
    }
  }

  /// Gives each connection that has work one turn, and returns whether any has more.
  private boolean advanceAll() {
    boolean more = false;
    for (int i = connections.size() - 1; i >= 0; i--) {
      Connection connection = connections.get(i);
      try {
        more |= connection.advance();
      } catch (IOException e) {
        connections.remove(i).close();
      }
    }
    return more;
  }

  private void onSelected(SelectionKey key) {
    if (key.attachment() instanceof Connection connection) {
      connection.markReady();
      return;
    }
    try {
      accept();
    } catch (IOException e) {
      System.err.println("cannot accept a connection: " + e.getMessage());
    }
  }

  private void accept() throws IOException {
    SocketChannel channel = listener.accept();
    if (channel == null) {
      return;
    }
    try {
      if (connections.size() == MAX_CONNECTIONS) {
        throw new IOException("there are " + MAX_CONNECTIONS + " already");
      }
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
      SelectionKey key = channel.register(selector, SelectionKey.OP_READ);
      connections.add(new Connection(channel, key, lookup.cursor()));
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /// Makes [#run] return. Any thread may call this.
  void stop() {
    stopped = true;
    selector.wakeup();
  }
}
