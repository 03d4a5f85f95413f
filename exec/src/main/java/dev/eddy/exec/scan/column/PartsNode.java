package dev.eddy.exec.scan.column;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.exec.scan.pin.Pins;
import dev.eddy.io.file.ColumnBounds;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.PlanShape;
import dev.eddy.plan.zone.ZoneProofs;
import dev.eddy.table.PartList;
import dev.eddy.table.files.TableColumn;
import dev.eddy.table.part.FilePart;
import dev.eddy.table.part.OpenedFile;
import dev.eddy.table.part.Part;
import dev.eddy.table.part.StoredFile;
import dev.eddy.table.part.TailPart;
import dev.eddy.table.pin.PinnedSegments;
import dev.eddy.table.tail.TailChunk;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads one column of a table, by handing each call to the part that holds its row. What a part's
/// folders and statistics can answer, they do, and its file stays closed.
///
/// Otherwise the file's footer is pinned and waited for like any segment, and the open file is
/// pinned for as long as its rows last.
final class PartsNode extends ColumnNode<PartList> {
  // These bound the work that is wasted when another test shortens the run.
  private static final int PARTS_PER_PRUNING = 256;
  private static final int PARTS_PER_PROOF = 16;

  /// Until a file's layouts are known, its pieces are taken to have about this many bytes.
  private static final long GUESSED_PIECE_BYTES = 1 << 20;

  private final ColumnScan scan;
  private final ShapeNodes shapes;

  // Built on first use, since most columns are in every part and are never tested.
  private @Nullable PartConstant constant;
  private @Nullable ColumnNode<TailChunk> tail;
  private ColumnBounds.@Nullable View bounds;

  // The table that the last call was for, and where the column comes from there.
  private @Nullable PartList table;
  private @Nullable TableColumn column;

  // The part that the last call was for, and the column's number in it, or -1.
  private int number;
  private @Nullable Part part;
  private long start;
  private long end;
  private int stored;

  // The open file that was last read, its layout, and the node that reads it.
  private @Nullable FilePart file;
  private Layout root = Layout.ofRows(0);
  private @Nullable ColumnNode<Layout> reader;

  PartsNode(NodeBuilder nodes, ColumnScan scan) {
    super(nodes.context());
    this.scan = scan;
    shapes = new ShapeNodes(nodes, () -> requireNonNull(part).name());
    context.register(this);
    context.resources().onRelease(this::forgetTable);
  }

  ColumnScan scan() {
    return scan;
  }

  /// Builds the nodes for a shape of file. Any thread may call this.
  void prepare(PlanShape shape) {
    shapes.prepare(shape);
  }

  /// Lets the table's description be collected.
  private void forgetTable() {
    table = null;
    column = null;
    part = null;
    file = null;
  }

  private PartConstant constant() {
    if (constant == null) {
      constant = new PartConstant(context, scan.term(), List.of(scan.path()));
    }
    return constant;
  }

  private ColumnNode<TailChunk> tail() {
    if (tail == null) {
      tail = TailNode.of(context, scan);
    }
    return tail;
  }

  private ColumnBounds.View bounds() {
    if (bounds == null) {
      bounds = new ColumnBounds.View();
    }
    return bounds;
  }

  private Part seek(PartList parts, long row) {
    if (parts != table || row < start || row >= end) {
      move(parts, row);
    }
    return requireNonNull(part);
  }

  private void move(PartList parts, long row) {
    if (parts != table) {
      table = parts;
      column = parts.column(scan.path());
      file = null;
      shapes.versionChanged();
    }
    number = parts.partOf(row, number + 1);
    part = parts.part(number);
    start = parts.start(number);
    end = parts.start(number + 1);
    stored = requireNonNull(column).numberIn(part, number);
  }

  /// The node for an open file, to which someone holds a reference. It sets [#root].
  private ColumnNode<Layout> readerOf(FilePart open) {
    if (open != file) {
      reader = shapes.nodeFor(context.shapes().shapeOf(scan, open));
      root = open.file().root();
      file = open;
    }
    return requireNonNull(reader);
  }

  /// The node for a part that has been pinned.
  private ColumnNode<Layout> readerOf(Part pinned) {
    return readerOf(Pins.fileOf(pinned));
  }

  private boolean pin(Part sought, long row) {
    return context.pins().pinFile(sought, end - row);
  }

  @Override
  public long boundary(PartList parts, long row) {
    Part sought = seek(parts, row);
    if (stored < 0 || sought instanceof TailPart) {
      return end;
    }
    ColumnNode<Layout> node =
        sought instanceof StoredFile lazy ? readerIfOpen(lazy) : readerOf((FilePart) sought);
    if (node == null) {
      long rowBytes = 1 + sought.byteSize() / sought.rowCount();
      long rows = Long.highestOneBit(Math.max(GUESSED_PIECE_BYTES / rowBytes, 1));
      return Math.min(end, start + ((row - start) / rows + 1) * rows);
    }
    return start + node.boundary(root, row - start);
  }

  private @Nullable ColumnNode<Layout> readerIfOpen(StoredFile lazy) {
    OpenedFile opened = lazy.opened();
    if (opened == null || !opened.isParsed()) {
      return null;
    }
    if (opened.part() == file) {
      return reader;
    }
    if (!opened.tryRetainQuietly()) {
      return null;
    }
    try {
      return readerOf(opened.part());
    } finally {
      opened.release();
    }
  }

  @Override
  public boolean fetch(PartList parts, long row, @Nullable Rows only) {
    Part sought = seek(parts, row);
    return stored < 0
        || sought instanceof TailPart
        || (pin(sought, row) && readerOf(sought).fetch(root, row - start, only));
  }

  @Override
  public Vector read(PartList parts, long begin, Selection selection) {
    Part sought = seek(parts, begin);
    if (stored >= 0 && sought instanceof TailPart rows) {
      return tail().read(rows.chunk(), begin - start, selection).setType(scan.type());
    }
    return stored < 0
        ? constant().read(parts, number, selection.count())
        : readerOf(sought).read(root, begin - start, selection).setType(scan.type());
  }

  @Override
  public PinnedSegments.@Nullable Piece pieceAt(PartList parts, long row, long start) {
    Part sought = seek(parts, row);
    return stored < 0 || sought instanceof TailPart
        ? null
        : readerOf(sought).pieceAt(root, row - this.start, start);
  }

  @Override
  public void match(PartList parts, Predicate predicate, long begin, Mask mask) {
    Part sought = seek(parts, begin);
    if (stored >= 0 && sought instanceof TailPart rows) {
      tail().match(rows.chunk(), predicate, begin - start, mask);
    } else if (stored >= 0) {
      readerOf(sought).match(root, predicate, begin - start, mask);
    } else if (!constant().passes(parts, number, predicate)) {
      mask.fill(false);
    }
  }

  @Override
  public @Nullable Verdict prove(PartList parts, Predicate predicate, long begin, Proof proof) {
    Part sought = seek(parts, begin);
    Verdict verdict = judge(parts, number, stored, predicate);
    if (verdict != Verdict.SOME) {
      int last = lastAlike(parts, predicate, verdict, begin, proof);
      proof.keepWithin(
          begin, parts.start(Math.min(number, last)), parts.start(Math.max(number, last) + 1));
      return verdict;
    }
    proof.keepWithin(begin, start, end);
    if (stored >= 0 && sought instanceof TailPart rows) {
      return tail().prove(rows.chunk(), predicate, begin - start, proof);
    }
    if (stored < 0 || context.leavesFilesClosed()) {
      return verdict;
    }
    return pin(sought, begin)
        ? readerOf(sought).prove(root, predicate, begin - start, proof)
        : null;
  }

  /// The furthest part along the run that, like all before it, has the current one's verdict.
  private int lastAlike(
      PartList parts, Predicate predicate, Verdict verdict, long begin, Proof run) {
    int step = run.isBackward() ? -1 : 1;
    int furthest = parts.partOf(begin + step * (run.rows() - 1), number);
    int last = number;
    for (int left = verdict == Verdict.NONE ? PARTS_PER_PRUNING : PARTS_PER_PROOF;
        left > 0 && last != furthest && isAlike(parts, last + step, predicate, verdict);
        left--) {
      last += step;
    }
    return last;
  }

  private boolean isAlike(PartList parts, int other, Predicate predicate, Verdict verdict) {
    Part next = parts.part(other);
    return next.rowCount() == 0
        || judge(parts, other, requireNonNull(column).numberIn(next, other), predicate) == verdict;
  }

  /// @param field the column's number in that part, or -1
  private Verdict judge(PartList parts, int which, int field, Predicate predicate) {
    if (field < 0) {
      return constant().judge(parts, which, predicate);
    }
    Part judged = parts.part(which);
    ColumnBounds statistics = judged.bounds();
    return statistics == null || !scan.isDescribed()
        ? Verdict.SOME
        : ZoneProofs.prove(
            predicate, bounds().show(statistics, field, scan.type()), 0, judged.rowCount());
  }

  @Override
  public Zone.Search findZone(PartList parts, long row, Zone zone) {
    Part sought = seek(parts, row);
    if (stored < 0) {
      return constant().findZone(parts, number, Math.min(end - row, zone.room()), zone);
    }
    if (sought instanceof TailPart) {
      return Zone.Search.ABSENT;
    }
    ColumnBounds statistics = sought.bounds();
    if (statistics != null && scan.isDescribed() && row == start && end - start <= zone.room()) {
      zone.set(bounds().show(statistics, stored, scan.type()), 0, end - start, end - start);
      if (bounds().isComplete(scan.type(), end - start)) {
        return Zone.Search.FOUND;
      }
    }
    return pin(sought, row)
        ? readerOf(sought).findZone(root, row - start, zone)
        : Zone.Search.WAITING;
  }
}
