package dev.eddy.arrow;

import dev.eddy.arrowschema.ArrowSchema;
import dev.eddy.error.UnsupportedException;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.jspecify.annotations.Nullable;

/// The schema of a file in either IPC format, and its messages in the order in which they apply. It
/// borrows the channel. Malformed bytes throw [IllegalArgumentException] or
/// [IndexOutOfBoundsException].
final class Messages {
  private static final String MAGIC = "ARROW1";
  private static final int MAX_READ = 1 << 30;

  private final FileChannel channel;
  private final long size;
  private final @Nullable Footer footer;
  private final ArrowSchema schema;

  /// In a stream, where the message after the schema starts.
  private final long afterSchema;

  /// Where the current message's body starts and ends.
  private long bodyStart;

  private long bodyEnd;

  /// How many of the footer's blocks have been read.
  private int blocks;

  Messages(FileChannel channel) throws IOException {
    this.channel = channel;
    size = channel.size();
    if (hasText(0, "FEA1")) {
      throw new UnsupportedException("it is Feather 1. Save it again as Feather 2");
    }
    if (hasText(0, MAGIC)) {
      long lengthAt = size - MAGIC.length() - Integer.BYTES;
      require(hasText(size - MAGIC.length(), MAGIC), "it has no footer");
      int length = read(lengthAt, Integer.BYTES).getInt();
      footer = Footer.getRootAsFooter(read(lengthAt - length, length));
      schema = ArrowSchema.of(footer.schema());
    } else {
      footer = null;
      schema = ArrowSchema.of(requireMessage(0));
    }
    afterSchema = bodyEnd;
  }

  ArrowSchema schema() {
    return schema;
  }

  boolean isStream() {
    return footer == null;
  }

  void rewind() {
    blocks = 0;
    bodyEnd = afterSchema;
  }

  /// The next dictionary or record batch, or null at the end.
  @Nullable Message next() throws IOException {
    if (footer != null) {
      int block = blocks++;
      int batch = block - footer.dictionariesLength();
      return batch >= footer.recordBatchesLength()
          ? null
          : requireMessage(
              (batch < 0 ? footer.dictionaries(block) : footer.recordBatches(batch)).offset());
    }
    // A writer may end a stream by closing it.
    Message message = bodyEnd == size ? null : messageAt(bodyEnd);
    if (message == null ? continues() : message.headerType() == MessageHeader.Schema) {
      throw new UnsupportedException("it holds several streams, one after another");
    }
    return message;
  }

  private boolean continues() throws IOException {
    return size - bodyEnd >= Integer.BYTES && intAt(bodyEnd) == ArrowSchema.CONTINUATION;
  }

  /// Reads the body of the current message.
  MemorySegment body(Arena arena) throws IOException {
    MemorySegment body = arena.allocate(bodyEnd - bodyStart, Long.BYTES);
    for (long at = 0; at < body.byteSize(); at += MAX_READ) {
      long length = Math.min(MAX_READ, body.byteSize() - at);
      fill(body.asSlice(at, length).asByteBuffer(), bodyStart + at);
    }
    return body;
  }

  double shareDone() {
    return footer == null
        ? (double) bodyEnd / size
        : (double) blocks / (footer.dictionariesLength() + footer.recordBatchesLength());
  }

  private Message requireMessage(long position) throws IOException {
    Message message = messageAt(position);
    if (message == null) {
      throw new IllegalArgumentException("a message is missing");
    }
    return message;
  }

  /// Returns null at the mark that ends a stream.
  private @Nullable Message messageAt(long position) throws IOException {
    long lengthAt = intAt(position) == ArrowSchema.CONTINUATION ? position + 4 : position;
    int length = intAt(lengthAt);
    bodyStart = bodyEnd = lengthAt + Integer.BYTES + length;
    if (length == 0) {
      return null;
    }
    Message message = Message.getRootAsMessage(read(lengthAt + Integer.BYTES, length));
    requireWithinFile(bodyStart, message.bodyLength());
    bodyEnd += message.bodyLength();
    if (message.version() < MetadataVersion.V4) {
      throw new UnsupportedException("it is in the format of Arrow before 0.8");
    }
    return message;
  }

  private boolean hasText(long position, String text) throws IOException {
    return size >= text.length()
        && read(position, text.length()).equals(StandardCharsets.US_ASCII.encode(text));
  }

  private int intAt(long position) throws IOException {
    return read(position, Integer.BYTES).getInt();
  }

  private ByteBuffer read(long position, int length) throws IOException {
    requireWithinFile(position, length);
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    fill(bytes, position);
    return bytes.flip();
  }

  private void fill(ByteBuffer bytes, long position) throws IOException {
    while (bytes.hasRemaining()) {
      if (channel.read(bytes, position + bytes.position()) < 0) {
        throw new EOFException("it shrank while it was being read");
      }
    }
  }

  private void requireWithinFile(long position, long length) {
    require(
        position >= 0 && length >= 0 && length <= size - position, "a part lies beyond its end");
  }

  static void require(boolean condition, String fault) {
    if (!condition) {
      throw new IllegalArgumentException(fault);
    }
  }
}
