package dev.eddy.io.write.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.encodings.compress.CompressionContext;
import dev.eddy.encodings.encode.Scheme;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The options of one writer.
///
/// @param blockRows the rows of a zone; chunks are whole blocks while memory allows
/// @param segmentBytes blocks are merged until they have this many bytes before compression
/// @param quick whether to spend less time on compression, for a file that will be rewritten
/// @param metadata the user's, in the order in which it is written
/// @param forced the scheme to use wherever it applies, for tests
public record WriteSettings(
    int blockRows,
    int segmentBytes,
    boolean zoneMaps,
    boolean compact,
    boolean quick,
    Map<String, byte[]> metadata,
    @Nullable Scheme forced) {
  CompressionContext newCompression() {
    return new CompressionContext(compact, quick, forced);
  }

  /// Holds the defaults, and refuses a value out of range with [IllegalArgumentException]. One
  /// thread at a time.
  public static final class Builder {
    private final Map<String, byte[]> metadata = new LinkedHashMap<>();
    private int blockRows = 8192;
    private int segmentBytes = 1 << 20;
    private boolean zoneMaps = true;
    private boolean compact;
    private boolean quick;
    private @Nullable Scheme forced;

    public void blockRows(int rows) {
      if (rows < 1 || rows > 1 << 20) {
        throw new IllegalArgumentException("a block has 1 to 1,048,576 rows");
      }
      blockRows = rows;
    }

    public void segmentBytes(int bytes) {
      if (bytes < 0 || bytes > 64 << 20) {
        throw new IllegalArgumentException("a segment's target size is 0 to 64 MiB");
      }
      segmentBytes = bytes;
    }

    public void zoneMaps(boolean enabled) {
      zoneMaps = enabled;
    }

    public void quick(boolean enabled) {
      quick = enabled;
    }

    public void compact(boolean enabled) {
      compact = enabled;
    }

    public void metadata(String key, byte[] value) {
      if (key.isEmpty() || key.getBytes(UTF_8).length > 64) {
        throw new IllegalArgumentException("a metadata key has 1 to 64 bytes");
      }
      if (metadata.size() == 16 && !metadata.containsKey(key)) {
        throw new IllegalArgumentException("a file has at most 16 metadata keys");
      }
      metadata.put(key, value.clone());
    }

    public void force(@Nullable Scheme scheme) {
      forced = scheme;
    }

    public WriteSettings build() {
      return new WriteSettings(
          blockRows, segmentBytes, zoneMaps, compact, quick, new LinkedHashMap<>(metadata), forced);
    }
  }
}
