package dev.eddy.arrowschema;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;

/// An Arrow schema. Arrow Java's own class for it rejects decimals of 32 and 64 bits.
///
/// Reading one throws `UnsupportedException` for a type that Eddy cannot hold, and
/// [IllegalArgumentException] or [IndexOutOfBoundsException] if it is malformed.
///
/// @param bigEndian whether the numbers in the arrays are
public record ArrowSchema(
    List<ArrowField> fields, Map<String, String> metadata, boolean bigEndian) {
  /// Comes before the length of each message, since Arrow 0.15.
  public static final int CONTINUATION = -1;

  public static ArrowSchema of(Schema schema) {
    return new ArrowSchema(
        new FieldReader(schema.getByteBuffer().limit()).read(schema),
        FieldReader.metadata(schema.customMetadataLength(), schema::customMetadata),
        schema.endianness() == Endianness.Big);
  }

  public static ArrowSchema of(Message message) {
    if (message.headerType() != MessageHeader.Schema) {
      throw new IllegalArgumentException("the first message is not a schema");
    }
    return of((Schema) message.header(new Schema()));
  }

  /// Reads a message that comes after its length, as the first of a stream does.
  public static ArrowSchema ofFramed(byte[] message) {
    ByteBuffer bytes = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
    return of(Message.getRootAsMessage(bytes.position(bytes.getInt(0) == CONTINUATION ? 8 : 4)));
  }
}
