package dev.eddy.io.source;

import dev.eddy.io.ByteSource;

/// A source so near that several small reads are cheaper than one large one.
public interface LocalSource extends ByteSource {}
