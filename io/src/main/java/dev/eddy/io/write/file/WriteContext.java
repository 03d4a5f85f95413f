package dev.eddy.io.write.file;

import dev.eddy.encodings.compress.CompressionContext;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.vector.Scratch;

/// What the columns of one file share.
///
/// @param columnBytes a column that buffers this much writes it at once, even in mid-block
record WriteContext(
    WriteSettings settings, long columnBytes, CompressionContext tools, SegmentWriter segments) {
  Scratch scratch() {
    return tools.scratch();
  }

  MemoryAccount memory() {
    return scratch().memory();
  }
}
