package dev.eddy.io.write;

import dev.eddy.encodings.compress.Scheme;
import org.jspecify.annotations.Nullable;

/// The options of one writer.
///
/// @param blockRows the rows of a zone; chunks are whole blocks while memory allows
/// @param segmentBytes blocks are merged until they have this many bytes before compression
/// @param forced the scheme to use wherever it applies, for tests
public record WriteSettings(
    int blockRows, int segmentBytes, boolean zoneMaps, boolean compact, @Nullable Scheme forced) {}
