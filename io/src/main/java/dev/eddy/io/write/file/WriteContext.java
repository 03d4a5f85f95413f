package dev.eddy.io.write.file;

import dev.eddy.encodings.compress.CompressionContext;
import dev.eddy.encodings.compress.CompressionTables;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.vector.Scratch;

/// What the columns of one file share. One thread at a time.
final class WriteContext {
  private final WriteSettings settings;
  private final CompressionContext compression;
  private final CompressionSlots slots;
  private final SegmentWriter segments;
  private WriteBudget budget;

  WriteContext(
      WriteSettings settings,
      WriteBudget budget,
      CompressionContext compression,
      CompressionSlots slots,
      SegmentWriter segments) {
    this.settings = settings;
    this.budget = budget;
    this.compression = compression;
    this.slots = slots;
    this.segments = segments;
  }

  WriteSettings settings() {
    return settings;
  }

  WriteBudget budget() {
    return budget;
  }

  void setBudget(WriteBudget budget) {
    this.budget = budget;
    scratch().limitBlockSize(budget.shared() ? budget.columnBytes() : Long.MAX_VALUE);
  }

  CompressionContext compression() {
    return compression;
  }

  SegmentWriter segments() {
    return segments;
  }

  Scratch scratch() {
    return compression.scratch();
  }

  MemoryAccount memory() {
    return scratch().memory();
  }

  /// Runs `step`, which compresses values and adds segments, in one of the engine's slots. Then
  /// takes back the scratch memory, and writes the output if there is enough of it.
  void compress(Runnable step) {
    CompressionTables tables = slots.acquire(budget.compressions());
    try {
      compression.setTables(tables);
      step.run();
    } finally {
      compression.setTables(null);
      if (budget.shared()) {
        scratch().release();
      } else {
        scratch().reset();
      }
      slots.release(tables);
    }
    if (segments.out.length() >= budget.outputBytes()) {
      segments.flush();
      if (budget.shared() && segments.out.span().length() > 2 * budget.outputBytes()) {
        segments.out.release();
      }
    }
  }
}
