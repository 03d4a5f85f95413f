package dev.eddy.exec.node;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.exec.DecodeCache;
import dev.eddy.exec.files.ManyFiles;
import dev.eddy.exec.files.OpenedFile;
import dev.eddy.exec.files.StoredFile;
import dev.eddy.exec.files.TableColumn;
import dev.eddy.io.file.ColumnBounds;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.ZoneProofs;
import dev.eddy.plan.node.FileScan;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/// Hands each call to the file that holds its row, with one subtree of nodes for each distinct
/// shape of file. What a file's folders and statistics can answer, they do, and it stays closed.
///
/// Otherwise the file's footer is pinned and waited for like any segment, and the open file is
/// pinned for as long as its rows last.
final class FilesNode extends Node {
  // These bound the work that is wasted when another test shortens the run.
  private static final int FILES_PER_PRUNING = 256;
  private static final int FILES_PER_PROOF = 16;

  /// Until a file's layouts are known, its pieces are taken to have about this many bytes.
  private static final long GUESSED_PIECE_BYTES = 1 << 20;

  private final Nodes nodes;
  private final FileScan plan;
  private final ManyFiles files;
  private final TableColumn column;

  /// Whether the plan reads a top-level column as it is, which is what statistics describe.
  private final boolean described;

  // Built on first use, since most columns are in every file and are never tested.
  private @Nullable FileConstant constant;
  private ColumnBounds.@Nullable View bounds;

  private final IdentityHashMap<PlanNode, Node> shapes = new IdentityHashMap<>(4);

  // The file that the last call was for, and the column's number in it, or -1.
  private int file;
  private long start;
  private long end;
  private int stored;

  // The open file that was last used, and the node that reads it.
  private @Nullable OpenedFile bound;
  private @Nullable Node shape;

  FilesNode(Nodes nodes, FileScan plan) {
    super(nodes.worker());
    this.plan = plan;
    files = ManyFiles.of(plan);
    this.nodes = nodes.inFile(() -> files.file(file).name());
    column = files.column(Terms.columns(plan.term()).getFirst().path().getFirst());
    described = plan.term() instanceof Term.Column read && read.path().size() == 1;
  }

  private FileConstant constant() {
    if (constant == null) {
      constant = new FileConstant(worker, plan);
    }
    return constant;
  }

  private ColumnBounds.View bounds() {
    if (bounds == null) {
      bounds = new ColumnBounds.View();
    }
    return bounds;
  }

  private StoredFile seek(long row) {
    if (row < start || row >= end) {
      file = files.fileOf(row, Math.min(file + 1, files.fileCount() - 1));
      start = files.start(file);
      end = files.start(file + 1);
      stored = column.numberIn(files.file(file), file);
    }
    return files.file(file);
  }

  /// The node for an open file, to which someone holds a reference.
  private Node shapeOf(OpenedFile opened) {
    if (opened != bound) {
      PlanNode filePlan = opened.plan(plan, stored);
      Node node = shapes.get(filePlan);
      if (node == null) {
        node = nodes.build(filePlan);
        shapes.put(filePlan, node);
      }
      shape = node;
      bound = opened;
    }
    return requireNonNull(shape);
  }

  /// Pins the file that was last sought, and returns it; or null if its footer must be waited for.
  private @Nullable OpenedFile pin(long row) {
    DecodeCache cache = worker.cache();
    OpenedFile opened = files.file(file).opened();
    if (opened == null || !cache.pinIfLoaded(opened, end - row)) {
      opened = files.file(file).retainOpened();
      try {
        cache.pinIfLoaded(opened, end - row);
      } finally {
        opened.release();
      }
    }
    return opened.isParsed() || cache.pin(opened.metadata(), end - row) ? opened : null;
  }

  @Override
  public long boundary(Layout layout, long row) {
    StoredFile source = seek(row);
    if (stored < 0) {
      return end;
    }
    OpenedFile opened = source.opened();
    if (opened == null || !opened.isParsed() || (opened != bound && !tryBind(opened))) {
      long rowBytes = 1 + source.byteSize() / source.rowCount();
      long rows = Long.highestOneBit(Math.max(GUESSED_PIECE_BYTES / rowBytes, 1));
      return Math.min(end, start + ((row - start) / rows + 1) * rows);
    }
    return start + shapeOf(opened).boundary(opened.root(), row - start);
  }

  private boolean tryBind(OpenedFile opened) {
    if (!opened.tryRetainQuietly()) {
      return false;
    }
    try {
      shapeOf(opened);
      return true;
    } finally {
      opened.release();
    }
  }

  @Override
  public boolean fetch(Layout layout, long row, @Nullable Rows only) {
    seek(row);
    if (stored < 0) {
      return true;
    }
    OpenedFile opened = pin(row);
    return opened != null && shapeOf(opened).fetch(opened.root(), row - start, only);
  }

  @Override
  public Vector read(Layout layout, long begin, Selection selection) {
    StoredFile source = seek(begin);
    if (stored < 0) {
      return constant().read(file, source, selection.count());
    }
    OpenedFile opened = requireNonNull(source.opened());
    return shapeOf(opened).read(opened.root(), begin - start, selection).setType(plan.type());
  }

  @Override
  public void match(Layout layout, Predicate predicate, long begin, Mask mask) {
    StoredFile source = seek(begin);
    if (stored >= 0) {
      OpenedFile opened = requireNonNull(source.opened());
      shapeOf(opened).match(opened.root(), predicate, begin - start, mask);
    } else if (!constant().passes(file, predicate)) {
      mask.fill(false);
    }
  }

  @Override
  public @Nullable Verdict prove(Layout layout, Predicate predicate, long begin, Proof proof) {
    seek(begin);
    Verdict verdict = judge(file, predicate);
    if (verdict != Verdict.SOME) {
      int last = lastAlike(predicate, verdict, begin, proof);
      proof.keepWithin(
          begin, files.start(Math.min(file, last)), files.start(Math.max(file, last) + 1));
      return verdict;
    }
    proof.keepWithin(begin, start, end);
    if (stored < 0 || !nodes.gate().admits(begin)) {
      return verdict;
    }
    OpenedFile opened = pin(begin);
    return opened == null
        ? null
        : shapeOf(opened).prove(opened.root(), predicate, begin - start, proof);
  }

  /// The furthest file along the run that, like all before it, has the current one's verdict.
  private int lastAlike(Predicate predicate, Verdict verdict, long begin, Proof run) {
    int step = run.isBackward() ? -1 : 1;
    int furthest = files.fileOf(begin + step * (run.rows() - 1), file);
    int last = file;
    for (int left = verdict == Verdict.NONE ? FILES_PER_PRUNING : FILES_PER_PROOF;
        left > 0 && last != furthest && isAlike(last + step, predicate, verdict);
        left--) {
      last += step;
    }
    return last;
  }

  private boolean isAlike(int other, Predicate predicate, Verdict verdict) {
    return files.file(other).rowCount() == 0 || judge(other, predicate) == verdict;
  }

  private Verdict judge(int number, Predicate predicate) {
    StoredFile source = files.file(number);
    int field = column.numberIn(source, number);
    if (field < 0) {
      return constant().judge(number, predicate);
    }
    return !described
        ? Verdict.SOME
        : ZoneProofs.prove(
            predicate, bounds().show(source.bounds(), field, plan.type()), 0, source.rowCount());
  }

  @Override
  public Zone.Search findZone(Layout layout, long row, Zone zone) {
    StoredFile source = seek(row);
    if (stored < 0) {
      return constant().findZone(file, Math.min(end - row, zone.room()), zone);
    }
    if (described && row == start && end - start <= zone.room()) {
      zone.set(bounds().show(source.bounds(), stored, plan.type()), 0, end - start, end - start);
      if (bounds().isComplete(plan.type(), end - start)) {
        return Zone.Search.FOUND;
      }
    }
    OpenedFile opened = pin(row);
    return opened == null
        ? Zone.Search.WAITING
        : shapeOf(opened).findZone(opened.root(), row - start, zone);
  }
}
