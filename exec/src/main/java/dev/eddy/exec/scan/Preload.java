package dev.eddy.exec.scan;

import dev.eddy.encodings.predicate.NotNull;
import dev.eddy.exec.pipeline.Source;
import dev.eddy.exec.pipeline.Step;
import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.column.ColumnNode;
import dev.eddy.exec.scan.column.NodeBuilder;
import dev.eddy.exec.scan.column.Proof;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.exec.scan.column.Selection;
import dev.eddy.exec.scan.column.Zone;
import dev.eddy.io.cache.CacheEntry;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.table.PartList;
import dev.eddy.table.pin.PinnedSegments;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Brings in everything that reading or testing one column needs, once: its segments, their parsed
/// descriptions, its dictionaries and its zone statistics.
public final class Preload implements Source {
  /// Each step costs a remote table a round trip, so it asks for more pieces, of about this size.
  private static final int REMOTE_PIECE_BYTES = 256 << 10;

  private final ScanContext context;
  private final TableInput input;
  private final ColumnNode<PartList> column;
  private final Consumer<CacheEntry> receiver;
  private final @Nullable PinnedSegments pinned;
  private final Selection selection = new Selection();
  private final Proof proof = new Proof();
  private final Zone zone = new Zone();
  private final NotNull anyValue = new NotNull();
  private long row;

  /// @param receiver is lent each entry, within a step, and perhaps more than once
  /// @param pinned is given each piece; null if the entries are not kept
  public Preload(
      PlanNode column,
      TableInput input,
      ScanContext context,
      Consumer<CacheEntry> receiver,
      @Nullable PinnedSegments pinned) {
    this.pinned = pinned;
    this.context = context;
    this.input = input;
    this.receiver = receiver;
    this.column = new NodeBuilder(context).forTable(column);
  }

  @Override
  public void start() {
    row = 0;
  }

  /// Never gives rows.
  @Override
  public Step next() {
    // Or the cache would take this for a scan, and stop making room for it.
    context.reads().resetCounts();
    PartList parts = input.parts();
    long end = row;
    boolean ready = true;
    int atOnce =
        parts.isRemote()
            ? Math.clamp(
                context.settings().readAheadBytes() / REMOTE_PIECE_BYTES,
                ReadAhead.LOCAL_SPLITS,
                Integer.MAX_VALUE)
            : ReadAhead.LOCAL_SPLITS;
    for (int pieces = 0; pieces < atOnce && end < parts.rowCount(); pieces++) {
      context.pins().focus(row, end);
      proof.start(1, false);
      ready &= column.fetch(parts, end) & column.prove(parts, anyValue, end, proof) != null;
      // A file's own statistics may have settled that proof, but they fit in no room.
      ready &= column.findZone(parts, end, zone.withRoom(0)) != Zone.Search.WAITING;
      end = column.boundary(parts, end);
    }
    if (!ready) {
      return Step.WAITING;
    }
    long generation = row;
    for (; row < end; row = column.boundary(parts, row)) {
      column.read(parts, row, selection.all(0, 1));
      if (pinned != null) {
        pinned.add(column.pieceAt(parts, row, row), context.workspace());
      }
    }
    context.pins().forEach(receiver);
    context.pins().finish(generation, end);
    return end == parts.rowCount() ? Step.FINISHED : Step.PROGRESS;
  }

  @Override
  public Chunk output() {
    throw new IllegalStateException("a preload gives no rows");
  }

  @Override
  public void stop() {
    context.pins().clear();
  }
}
