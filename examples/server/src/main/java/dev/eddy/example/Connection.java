package dev.eddy.example;

import static java.util.Objects.requireNonNull;

import dev.eddy.Cursor;
import dev.eddy.chronicle.BytesAppender;
import dev.eddy.chronicle.BytesBinder;
import dev.eddy.data.Batch;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import net.openhft.chronicle.bytes.Bytes;

/// One client, with its own cursor and buffers. It belongs to the event loop's thread.
final class Connection {
  private static final int HEADER = Integer.BYTES;
  private static final int MAX_RESPONSE_BYTES = 64 << 20;

  private enum State {
    READING,
    QUERYING,
    WRITING
  }

  private final SocketChannel channel;
  private final SelectionKey key;
  private final Cursor cursor;
  private final Bytes<ByteBuffer> in =
      Bytes.elasticByteBuffer(HEADER + FeatureServer.MAX_REQUEST_BYTES);
  private final Bytes<ByteBuffer> out = Bytes.elasticByteBuffer(4096, MAX_RESPONSE_BYTES);
  private final BytesBinder binder = new BytesBinder();
  private final BytesAppender appender = new BytesAppender();
  private State state = State.READING;
  private volatile boolean ready;

  Connection(SocketChannel channel, SelectionKey key, Cursor cursor) {
    this.channel = channel;
    this.key = key;
    this.cursor = cursor;
    key.attach(this);
    // Runs on whichever thread ends the read that the cursor was waiting for.
    cursor.onReady(() -> {
      markReady();
      key.selector().wakeup();
    });
  }

  void markReady() {
    ready = true;
  }

  /// Does a bounded amount of work, and returns whether there is more to do at once.
  boolean advance() throws IOException {
    if (!ready) {
      return false;
    }
    ready = false;
    boolean more =
        switch (state) {
          case READING -> read();
          case QUERYING -> query();
          case WRITING -> write();
        };
    if (more) {
      ready = true;
    }
    return more;
  }

  /// Reads no further than one request, so that later ones wait in the socket.
  private boolean read() throws IOException {
    if (!fillTo(HEADER)) {
      return await(SelectionKey.OP_READ);
    }
    int length = in.readInt(0);
    if (length < 0 || length > FeatureServer.MAX_REQUEST_BYTES) {
      throw new IOException("a request of " + length + " bytes");
    }
    if (!fillTo(HEADER + length)) {
      return await(SelectionKey.OP_READ);
    }
    out.clear().writeInt(0).writeByte(FeatureServer.OK);
    try {
      bindKeys();
      cursor.execute();
    } catch (RuntimeException e) {
      return fail(e);
    } finally {
      in.clear();
    }
    state = State.QUERYING;
    return query();
  }

  private boolean fillTo(int end) throws IOException {
    if (in.writePosition() < end) {
      int count = channel.read(window(in, in.writePosition(), end));
      if (count < 0) {
        throw new EOFException();
      }
      in.writeSkip(count);
    }
    return in.writePosition() >= end;
  }

  private void bindKeys() {
    cursor.clearKeys();
    for (in.readPosition(HEADER); in.readRemaining() > 0; ) {
      int length = Math.toIntExact(in.readStopBit());
      binder.addKey(cursor, in, in.readPosition(), length);
      in.readSkip(length);
    }
  }

  private boolean query() throws IOException {
    try {
      switch (cursor.poll()) {
        case BATCH -> {
          Batch batch = cursor.batch();
          for (int row = 0; row < batch.rowCount(); row++) {
            appender.appendRow(batch, row, out);
          }
          return true;
        }
        case AGAIN -> {
          return true;
        }
        case WAITING -> {
          return await(0);
        }
        case DONE -> {}
      }
    } catch (RuntimeException e) {
      return fail(e);
    }
    return respond();
  }

  private boolean fail(RuntimeException failure) throws IOException {
    cursor.reset();
    out.clear().writeInt(0).writeByte(FeatureServer.FAILED).writeUtf8(failure.toString());
    return respond();
  }

  private boolean respond() throws IOException {
    out.writeInt(0, (int) out.writePosition() - HEADER);
    state = State.WRITING;
    return write();
  }

  private boolean write() throws IOException {
    out.readSkip(channel.write(window(out, out.readPosition(), out.readLimit())));
    if (out.readRemaining() > 0) {
      return await(SelectionKey.OP_WRITE);
    }
    state = State.READING;
    return await(SelectionKey.OP_READ);
  }

  private boolean await(int operations) {
    key.interestOps(operations);
    return false;
  }

  /// The buffer beneath `bytes`, set to a range of them.
  static ByteBuffer window(Bytes<ByteBuffer> bytes, long begin, long end) {
    return requireNonNull(bytes.underlyingObject()).limit((int) end).position((int) begin);
  }

  void close() {
    cursor.close();
    in.releaseLast();
    out.releaseLast();
    try {
      channel.close();
    } catch (IOException e) {
      System.err.println("cannot close a connection: " + e.getMessage());
    }
  }
}
