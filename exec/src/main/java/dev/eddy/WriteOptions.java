package dev.eddy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.eddy.data.Schema;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.exec.engine.Engine;
import dev.eddy.io.ByteSink;
import dev.eddy.io.write.file.WriteSettings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A file that is about to be written. Each setter throws [IllegalArgumentException] for a value
/// out of range. One thread at a time.
public final class WriteOptions {
  private final Engine engine;
  private final Schema schema;
  private final Supplier<ByteSink> sink;
  private final Map<String, byte[]> metadata = new LinkedHashMap<>();
  private int blockRows = 8192;
  private int segmentBytes = 1 << 20;
  private boolean zoneMaps = true;
  private boolean compact;
  private @Nullable Scheme forced;

  WriteOptions(Engine engine, Schema schema, Supplier<ByteSink> sink) {
    this.engine = engine;
    this.schema = requireNonNull(schema);
    this.sink = sink;
  }

  /// The rows in a block, up to 1,048,576. Each block is one zone of the zone maps, and segments
  /// hold whole blocks while memory allows. The default is 8,192.
  public WriteOptions blockRows(int rows) {
    if (rows < 1 || rows > 1 << 20) {
      throw new IllegalArgumentException("a block has 1 to 1,048,576 rows");
    }
    blockRows = rows;
    return this;
  }

  /// Merges a column's blocks into one segment until they have this many bytes before compression,
  /// up to 64 MiB. With 0, each block is a segment. The default is 1 MiB.
  public WriteOptions segmentBytes(int bytes) {
    if (bytes < 0 || bytes > 64 << 20) {
      throw new IllegalArgumentException("a segment's target size is 0 to 64 MiB");
    }
    segmentBytes = bytes;
    return this;
  }

  /// Whether to store each block's minimum, maximum and counts, which let filters skip it. The
  /// default is true.
  public WriteOptions zoneMaps(boolean enabled) {
    zoneMaps = enabled;
    return this;
  }

  /// Whether to use zstd where it is smaller, at the cost of slower reads. It needs
  /// `io.airlift:aircompressor-v3`, to write the file and to read it. The default is false.
  public WriteOptions compact(boolean enabled) {
    compact = enabled;
    return this;
  }

  /// Attaches a copy of `value` to the file, for [Table#metadata]. Vortex allows 16 keys, each of 1
  /// to 64 bytes.
  public WriteOptions metadata(String key, byte[] value) {
    if (key.isEmpty() || key.getBytes(UTF_8).length > 64) {
      throw new IllegalArgumentException("a metadata key has 1 to 64 bytes");
    }
    if (metadata.size() == 16 && !metadata.containsKey(key)) {
      throw new IllegalArgumentException("a file has at most 16 metadata keys");
    }
    metadata.put(key, value.clone());
    return this;
  }

  WriteOptions force(@Nullable Scheme scheme) {
    forced = scheme;
    return this;
  }

  /// Starts the file.
  ///
  /// @throws EddyIoException if it cannot be created
  /// @throws UnsupportedException if a column's type cannot be written, or zstd is missing
  public TableWriter open() {
    WriteSettings settings =
        new WriteSettings(
            blockRows, segmentBytes, zoneMaps, compact, new LinkedHashMap<>(metadata), forced);
    return engine.openWriter(() -> new TableWriter(engine, schema, settings, sink));
  }
}
