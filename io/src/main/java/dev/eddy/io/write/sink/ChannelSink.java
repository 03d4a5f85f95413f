package dev.eddy.io.write.sink;

import dev.eddy.io.ByteSink;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.SelectableChannel;
import java.nio.channels.WritableByteChannel;

/// Writes to a blocking channel, which it borrows and never closes.
public final class ChannelSink implements ByteSink {
  private final WritableByteChannel channel;

  public ChannelSink(WritableByteChannel channel) {
    if (channel instanceof SelectableChannel selectable && !selectable.isBlocking()) {
      throw new IllegalArgumentException("a writer needs a channel in blocking mode");
    }
    this.channel = channel;
  }

  @Override
  public String name() {
    return "the channel";
  }

  @Override
  public void write(MemorySegment bytes) throws IOException {
    writeFully(channel, bytes);
  }

  static void writeFully(WritableByteChannel channel, MemorySegment bytes) throws IOException {
    for (ByteBuffer rest = bytes.asByteBuffer(); rest.hasRemaining(); ) {
      channel.write(rest);
    }
  }

  @Override
  public void commit() {}

  @Override
  public void close() {}
}
