package dev.eddy.exec.live;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.dict.Dictionary;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.sort.Order;
import dev.eddy.exec.write.BatchSort;
import dev.eddy.exec.write.RowSort;
import dev.eddy.io.index.FileKeys;
import dev.eddy.memory.LongSort;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.batch.Chunk;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.paged.PagedVector;
import dev.eddy.memory.paged.Pages;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.tail.TailBounds;
import dev.eddy.table.tail.TailChunk;
import dev.eddy.table.tail.TailIndex;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/// Sorts a tail by an order such as (symbol, time), with a counting sort. A *series* is the rows of
/// one value of the first column. The chunks' indexes have already linked those, so only the
/// distinct values are compared, and each series is nearly in order of time.
///
/// It borrows the chunks, and must be given all their rows, in order. One thread at a time.
final class SeriesSort implements BatchSort {
  /// With shorter series, sorting their values costs as much as sorting the rows.
  private static final int LEAST_SERIES_ROWS = 4;

  private static final int STEP_ROWS = 4096;

  /// Packs a row's time and its number into one word, which sorts as the rows should.
  ///
  /// @param origin the key of the time that comes first
  /// @param direction 1, -1, or 0 if there is no time to sort by
  private record Packing(long origin, int direction, int rowBits) {
    long pack(long key, int row) {
      return ((key - origin) * direction) << rowBits | row;
    }

    int rowOf(long word) {
      return (int) (word & Mask.lowBits(rowBits));
    }
  }

  private final LiveContext table;
  private final List<TailChunk> chunks;
  private final int rowCount;
  private final Packing packing;
  private final int leading;
  private final int time;
  private final Order timeOrder;

  /// A copy of each column but the leading one.
  private final List<PagedVector> copies;

  private final Chunk output;

  /// For one step.
  private final Workspace step;

  /// Holds what follows, until it is closed.
  private final Scratch kept;

  /// The distinct values, by code; null until the rows have been placed.
  private @Nullable Vector values;

  /// The codes in order, and where the series of each code ends among the words.
  private Rows ranked = new Rows();

  private Rows ends = new Rows();
  private Span words = new Span();

  // The next row to give, and the rank of its series.
  private int given;
  private int rank;

  private SeriesSort(LiveContext table, List<TailChunk> chunks, int rowCount, Packing packing) {
    this.table = table;
    this.chunks = chunks;
    this.rowCount = rowCount;
    this.packing = packing;
    leading = table.tailFormat.leading();
    time = table.schema.order().getLast().column();
    timeOrder = Order.of(table.schema.columns().type(time));
    copies =
        table.schema.columns().types().stream()
            .map(type -> new PagedVector(table.memory, type, Pages.largePageBytes(table.memory)))
            .toList();
    output = new Chunk(copies.size());
    step = table.newWorkspace();
    kept = new Scratch(table.memory);
  }

  /// Returns null if it does not suit these rows.
  static @Nullable SeriesSort of(LiveContext table, List<TailChunk> chunks) {
    List<FileKeys.SortColumn> order = table.schema.order();
    int leading = table.tailFormat.leading();
    if (leading < 0 || table.key != null || order.size() > 2) {
      return null;
    }
    int rows = 0;
    long series = 0;
    for (TailChunk chunk : chunks) {
      if (order.stream().anyMatch(key -> chunk.column(key.column()).hasNulls())) {
        return null;
      }
      rows += chunk.rowCount();
      series += chunk.leadingValues();
    }
    int rowBits = Integer.SIZE - Integer.numberOfLeadingZeros(rows);
    Packing packing =
        order.size() == 1
            ? new Packing(0, 0, rowBits)
            : packingOf(chunks, order.getLast(), rowBits);
    return packing == null || series * LEAST_SERIES_ROWS > rows
        ? null
        : new SeriesSort(table, chunks, rows, packing);
  }

  /// Returns null unless the times are integers that lie close enough together.
  private static @Nullable Packing packingOf(
      List<TailChunk> chunks, FileKeys.SortColumn time, int rowBits) {
    LongSummaryStatistics keys = new LongSummaryStatistics();
    for (TailChunk chunk : chunks) {
      TailBounds bounds = chunk.bounds(time.column());
      if (bounds == null) {
        return null;
      }
      if (chunk.rowCount() > 0) {
        Order order = Order.of(bounds.min().type());
        keys.accept(order.key(bounds.min(), TailBounds.WHOLE));
        keys.accept(order.key(bounds.max(), TailBounds.WHOLE));
      }
    }
    if (Long.numberOfLeadingZeros(keys.getMax() - keys.getMin()) <= rowBits) {
      return null;
    }
    return time.descending()
        ? new Packing(keys.getMax(), -1, rowBits)
        : new Packing(keys.getMin(), 1, rowBits);
  }

  @Override
  public void add(Vector[] columns, int count) {
    for (int i = 0; i < columns.length; i++) {
      if (i != leading) {
        copies.get(i).append(columns[i], 0, count);
      }
    }
  }

  @Override
  public @Nullable Chunk next() {
    if (given == rowCount) {
      return null;
    }
    if (values == null) {
      values = placeRows();
    }
    Scratch scratch = step.scratch();
    scratch.reset();
    int count = Math.min(STEP_ROWS, rowCount - given);
    Rows codes = scratch.rows(count);
    for (int at = 0; at < count; ) {
      int code = ranked.get(rank);
      int end = ends.get(code) - given;
      for (int stop = Math.min(end, count); at < stop; at++) {
        codes.set(at, code);
      }
      rank += at == end ? 1 : 0;
    }
    Rows rows = scratch.rows(count);
    for (int i = 0; i < count; i++) {
      rows.set(i, packing.rowOf(words.getLong(8L * (given + i))));
    }
    for (int i = 0; i < copies.size(); i++) {
      output.setColumn(
          i, i == leading ? Vectors.take(values, codes, step) : copies.get(i).take(rows, step));
    }
    output.setRows(count, 0, null);
    given += count;
    return output;
  }

  /// Fills the words, and returns the distinct values.
  private Vector placeRows() {
    Rows codes = kept.rows(rowCount);
    Vector distinct = encode(codes);
    ranked = rank(distinct);
    // Each series' size, then its start, and in the end its end.
    ends = kept.rows(distinct.length());
    ends.distances().fill(0, 4L * distinct.length(), 0);
    count(codes, ends);
    for (int i = 0, start = 0; i < ranked.count(); i++) {
      int size = ends.get(ranked.get(i));
      ends.set(ranked.get(i), start);
      start += size;
    }
    words = kept.allocate(8L * rowCount);
    int first = 0;
    for (TailChunk chunk : chunks) {
      for (int from = 0; from < chunk.rowCount(); from += STEP_ROWS) {
        scatter(chunk, from, Math.min(STEP_ROWS, chunk.rowCount() - from), first + from, codes);
      }
      first += chunk.rowCount();
    }
    sortEachSeries();
    return distinct;
  }

  private static void count(Rows codes, Rows sizes) {
    for (int row = 0, count = codes.count(); row < count; row++) {
      int code = codes.get(row);
      sizes.set(code, sizes.get(code) + 1);
    }
  }

  /// Gives each row the code of its value, and returns the values.
  private Vector encode(Rows codes) {
    Dictionary dictionary = new Dictionary(table.memory);
    try {
      int first = 0;
      for (TailChunk chunk : chunks) {
        step.scratch().reset();
        encode(chunk, dictionary, first, codes);
        first += chunk.rowCount();
      }
      return dictionary.values(table.schema.columns().type(leading), kept);
    } finally {
      dictionary.release();
    }
  }

  private void encode(TailChunk chunk, Dictionary dictionary, int first, Rows codes) {
    TailIndex index = requireNonNull(chunk.indexOn(leading));
    Rows own = step.scratch().rows(chunk.rowCount());
    Rows heads = step.scratch().rows(chunk.rowCount());
    index.numberValues(own, heads);
    Span headCodes = step.scratch().allocate(8L * heads.count());
    dictionary.encode(
        chunk.column(leading).take(heads, step),
        headCodes,
        Integer.MAX_VALUE,
        Long.MAX_VALUE,
        step);
    translate(own, headCodes, first, codes);
  }

  private static void translate(Rows own, Span translation, int first, Rows codes) {
    for (int row = 0, count = own.count(); row < count; row++) {
      codes.set(first + row, translation.getInt(8L * own.get(row)));
    }
  }

  /// The codes in the order of their values.
  private Rows rank(Vector distinct) {
    int count = distinct.length();
    RowSort sort =
        new RowSort(
            List.of(distinct.type(), Type.I32),
            List.of(new FileKeys.SortColumn(0, table.schema.order().getFirst().descending())),
            "sealing " + table.store.name(),
            table.engine.pool,
            table.engine.settings);
    try {
      Rows codes = kept.rows(count);
      codes.setRange(0, 0, count);
      sort.add(
          new Vector[] {distinct, kept.vector(Type.I32, count).setData(codes.distances())}, count);
      long at = 0;
      for (Chunk sorted = sort.next(); sorted != null; sorted = sort.next()) {
        codes.distances().copyFrom(at, sorted.column(1).data(), 0, 4L * sorted.rowCount());
        at += 4L * sorted.rowCount();
      }
      return codes;
    } finally {
      sort.close();
    }
  }

  /// Puts some rows of a chunk at the ends of their series.
  ///
  /// @param first the number of the first among all the rows
  private void scatter(TailChunk chunk, int from, int count, int first, Rows codes) {
    step.scratch().reset();
    Span keys =
        packing.direction == 0
            ? step.scratch().allocate(8L * count)
            : timeOrder.keys(chunk.column(time).read(from, count, step), step);
    for (int i = 0; i < count; i++) {
      int code = codes.get(first + i);
      int place = ends.get(code);
      ends.set(code, place + 1);
      words.setLong(8L * place, packing.pack(keys.getLong(8L * i), first + i));
    }
  }

  private void sortEachSeries() {
    Span series = new Span();
    for (int i = 0, start = 0, end; i < ranked.count(); i++, start = end) {
      end = ends.get(ranked.get(i));
      LongSort.sort(series.wrap(words, 8L * start, 8L * (end - start)), end - start);
    }
  }

  @Override
  public void close() {
    copies.forEach(PagedVector::release);
    step.scratch().release();
    kept.release();
  }
}
