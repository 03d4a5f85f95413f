package dev.eddy.example;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import net.openhft.chronicle.bytes.Bytes;

/// Asks a [FeatureServer] for rows, and waits for them. One thread only.
final class FeatureClient implements AutoCloseable {
  final SocketChannel channel;
  private final Bytes<ByteBuffer> bytes = Bytes.elasticByteBuffer();

  FeatureClient(InetSocketAddress server) throws IOException {
    channel = SocketChannel.open(server).setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  /// Returns a row for each key, borrowed until the next call.
  Bytes<?> lookUp(CharSequence... keys) throws IOException {
    bytes.clear().writeInt(0);
    for (CharSequence key : keys) {
      bytes.writeUtf8(key);
    }
    bytes.writeInt(0, (int) bytes.writePosition() - Integer.BYTES);
    channel.write(Connection.window(bytes, 0, bytes.writePosition()));
    return receive();
  }

  Bytes<?> receive() throws IOException {
    read(read(Integer.BYTES).readInt());
    if (bytes.readByte() != FeatureServer.OK) {
      throw new IOException("the server says: " + bytes.readUtf8());
    }
    return bytes;
  }

  private Bytes<?> read(int length) throws IOException {
    bytes.clear().ensureCapacity(length);
    for (ByteBuffer window = Connection.window(bytes, 0, length); window.hasRemaining(); ) {
      if (channel.read(window) < 0) {
        throw new EOFException("the server closed the connection");
      }
    }
    return bytes.writeSkip(length);
  }

  @Override
  public void close() throws IOException {
    bytes.releaseLast();
    channel.close();
  }
}
