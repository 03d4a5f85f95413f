package dev.eddy.io.write.file;

import dev.eddy.encodings.encode.Scheme;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// The options of one writer.
///
/// @param blockRows the rows of a zone; chunks are whole blocks while memory allows
/// @param segmentBytes blocks are merged until they have this many bytes before compression
/// @param metadata the user's, in the order in which it is written
/// @param forced the scheme to use wherever it applies, for tests
public record WriteSettings(
    int blockRows,
    int segmentBytes,
    boolean zoneMaps,
    boolean compact,
    Map<String, byte[]> metadata,
    @Nullable Scheme forced) {}
