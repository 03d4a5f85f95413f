package dev.eddy.exec.scan.column;

import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.predicate.NotNull;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.scan.pin.PartialReads;
import dev.eddy.exec.scan.pin.Pins;
import dev.eddy.io.cache.PartialRead;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.file.Failures;
import dev.eddy.io.layout.FlatLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.pin.PinnedSegments;
import org.jspecify.annotations.Nullable;

/// Reads a flat layout's array, or one field of it, straight from the encoded bytes.
final class SegmentNode extends ColumnNode<Layout> {
  /// Values this near one another are read together.
  private static final long PLACE_BYTES = 4096;

  /// Testing so many encoded values costs about as much as decoding one.
  private static final double TESTS_PER_DECODE = 4;

  private final NodeBuilder place;
  private final int[] path;

  SegmentNode(NodeBuilder nodes, int[] path) {
    super(nodes.context());
    this.place = nodes;
    this.path = path;
  }

  /// Whether it reads the segment's array, and not a field of it.
  boolean isWhole() {
    return path.length == 0;
  }

  @Override
  public long boundary(Layout layout, long row) {
    return layout.rowCount();
  }

  @Override
  public boolean fetch(Layout layout, long row, @Nullable Rows only) {
    FlatLayout flat = (FlatLayout) layout;
    Pins pins = context.pins();
    if (only != null && path.length == 0 && !pins.holds(flat.segment())) {
      int mark = context.scratch().mark();
      try {
        Rows rows = within(flat, (int) row, only);
        PartialReads.Held held =
            pins.pinPartialRead(flat, suitsPartialRead(flat, rows) ? flat.parsedArray() : null);
        if (held != null) {
          PartialRead partial = held.partial();
          boolean ready = !partial.isReading() && locate(flat, held, rows);
          if (ready || partial.isReading() || partial.ask(context.reads())) {
            return ready;
          }
        }
      } finally {
        context.scratch().rewind(mark);
      }
    }
    boolean ready = pins.pin(flat.segment(), layout.rowCount() - row);
    if (ready && only != null && context.workspace().prefetcher().isInvited() && flat.isParsed()) {
      prefetch(flat, (int) row, only);
    }
    return ready;
  }

  private void prefetch(FlatLayout flat, int row, Rows distances) {
    try {
      EncodedArray array = array(flat);
      for (int i = 0; i < distances.count() && distances.get(i) < array.length() - row; i++) {
        if (i == 0 || distances.get(i) - distances.get(i - 1) > 1) {
          array.prefetch(context.workspace(), row + distances.get(i));
        }
      }
    } catch (RuntimeException e) {
      throw located(flat, e);
    }
  }

  /// The rows at `distances` from `row` that lie in this segment.
  private Rows within(FlatLayout flat, int row, Rows distances) {
    int count = distances.count();
    while (distances.get(count - 1) >= flat.rowCount() - row) {
      count--;
    }
    Rows rows = context.scratch().shift(distances, row);
    rows.truncate(count);
    return rows;
  }

  private static boolean suitsPartialRead(FlatLayout flat, Rows rows) {
    Segment segment = flat.segment();
    if (segment.isHeld()) {
      return false;
    }
    long rowsPerPlace = PLACE_BYTES * flat.rowCount() / (segment.length() + 1L) + 1;
    int places = 1;
    for (int i = 1, placeStart = rows.get(0); i < rows.count(); i++) {
      if (rows.get(i) - placeStart >= rowsPerPlace) {
        placeStart = rows.get(i);
        places++;
      }
    }
    return segment.suitsPartialRead(places);
  }

  private boolean locate(FlatLayout flat, PartialReads.Held held, Rows rows) {
    try {
      Workspace w = context.workspace().readingPartially(held.partial().bytes());
      return held.array().locate(w, rows, held.partial());
    } catch (RuntimeException e) {
      throw located(flat, e);
    }
  }

  private Vector readPartially(PartialReads.Held held, int begin, Selection selection) {
    Workspace w = context.workspace().readingPartially(held.partial().bytes());
    Rows rows = selection.rows();
    if (rows == null) {
      rows = w.scratch().range(0, selection.count());
    }
    return held.array().gather(w, w.scratch().shift(rows, begin));
  }

  /// Also points the workspace at the array's bytes.
  private EncodedArray array(FlatLayout flat) {
    Span bytes = flat.segment().bytes();
    context.workspace().reading(bytes, flat.segment().expansions());
    if (!flat.isParsed()) {
      context.counters().arraysParsed++;
    }
    return flat.array(bytes, path);
  }

  @Override
  public Vector read(Layout layout, long begin, Selection selection) {
    FlatLayout flat = (FlatLayout) layout;
    Workspace w = context.workspace();
    try {
      PartialReads.Held held = context.pins().partialReadOf(flat);
      if (held != null) {
        return readPartially(held, (int) begin, selection);
      }
      EncodedArray array = array(flat);
      Rows rows = selection.rows();
      Mask dense = selection.denseMask();
      if (rows == null) {
        return decode(array, (int) begin, selection);
      }
      if (dense != null && array.type().shape() == Shape.FIXED) {
        return Vectors.compact(decode(array, (int) begin, selection), dense, rows, w);
      }
      return array.gather(w, w.scratch().shift(rows, (int) begin));
    } catch (RuntimeException e) {
      throw located(flat, e);
    }
  }

  @Override
  @Nullable Vector readLengths(Layout layout, long begin, Selection selection) {
    FlatLayout flat = (FlatLayout) layout;
    Rows rows = selection.rows();
    if ((rows != null && selection.denseMask() == null)
        || context.pins().partialReadOf(flat) != null) {
      return null;
    }
    try {
      Vector lengths =
          array(flat).decodeLengths(context.workspace(), (int) begin, selection.span());
      return lengths == null || rows == null
          ? lengths
          : Vectors.take(lengths, rows, context.workspace());
    } catch (RuntimeException e) {
      throw located(flat, e);
    }
  }

  private Vector decode(EncodedArray array, int begin, Selection selection) {
    return selection.isUnexpanded()
        ? array.decodeUnexpanded(context.workspace(), begin, selection.span())
        : array.decode(context.workspace(), begin, selection.span());
  }

  @Override
  public PinnedSegments.@Nullable Piece pieceAt(Layout layout, long row, long start) {
    FlatLayout flat = (FlatLayout) layout;
    return new PinnedSegments.Piece(start, array(flat), flat.segment(), null, null, placeOf(flat));
  }

  @Override
  public void match(Layout layout, Predicate predicate, long begin, Mask mask) {
    FlatLayout flat = (FlatLayout) layout;
    try {
      if (predicate instanceof NotNull
          || TESTS_PER_DECODE * mask.count()
              >= context.settings().denseThreshold() * mask.length()) {
        array(flat).match(context.workspace(), predicate, (int) begin, mask);
      } else {
        array(flat).matchGathered(context.workspace(), predicate, (int) begin, mask);
      }
    } catch (RuntimeException e) {
      throw located(flat, e);
    }
  }

  private RuntimeException located(FlatLayout flat, RuntimeException failure) {
    return Failures.at(placeOf(flat), failure);
  }

  private String placeOf(FlatLayout flat) {
    return place.place() + ", segment at byte " + flat.segment().position();
  }
}
