package dev.eddy.exec.fetch;

import dev.eddy.exec.context.TaskContext;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.pin.Pins;
import dev.eddy.io.cache.CacheEntry;
import dev.eddy.io.file.Failures;
import dev.eddy.io.index.IndexBlock;
import dev.eddy.io.index.StoredIndex;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.table.index.TableIndex;
import dev.eddy.table.part.Part;
import java.util.function.Consumer;

/// Brings in the blocks of every stored part of an index. It never gives rows.
public final class IndexPreload implements Source {
  private static final int BLOCKS_PER_STEP = 16;

  private final TableIndex index;
  private final TableInput table;
  private final TaskContext context;
  private final Consumer<CacheEntry> receiver;
  private final Pins pins;
  private int part;
  private int block;

  /// @param receiver is lent each entry, within a step, and perhaps more than once
  public IndexPreload(
      TableIndex index, TableInput table, TaskContext context, Consumer<CacheEntry> receiver) {
    this.index = index;
    this.table = table;
    this.context = context;
    this.receiver = receiver;
    pins = new Pins(context);
  }

  @Override
  public void start() {
    part = 0;
    block = 0;
  }

  @Override
  public Step next() {
    if (part == index.storedCount()) {
      return Step.FINISHED;
    }
    // Or the cache would take this for a scan, and stop making room for it.
    context.reads().resetCounts();
    TableIndex.Stored stored = index.stored(part);
    Part file = table.parts().part(stored.part());
    if (!pins.pinFile(file, 0)) {
      return Step.WAITING;
    }
    StoredIndex opened = Pins.fileOf(file).file().index(stored.description());
    int end = Math.min(block + BLOCKS_PER_STEP, opened.blockCount());
    boolean ready = true;
    for (int i = block; i < end; i++) {
      ready &= pins.pin(opened.segment(i), 0);
    }
    if (!ready) {
      return Step.WAITING;
    }
    try {
      for (; block < end; block++) {
        IndexBlock.count(opened.segment(block).bytes());
      }
    } catch (RuntimeException e) {
      throw Failures.at(file.name() + ", the index on " + index.columns(), e);
    }
    pins.forEach(receiver);
    pins.clear();
    if (block == opened.blockCount()) {
      part++;
      block = 0;
    }
    return Step.PROGRESS;
  }

  @Override
  public Chunk output() {
    throw new IllegalStateException("a preload gives no rows");
  }

  @Override
  public void stop() {
    pins.clear();
  }
}
