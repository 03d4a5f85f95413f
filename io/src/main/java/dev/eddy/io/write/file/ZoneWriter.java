package dev.eddy.io.write.file;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.compress.CompressionContext;
import dev.eddy.encodings.compress.Compressor;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.scalar.ScalarValues;
import dev.eddy.encodings.wire.ByteOutput;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.io.layout.Extremes;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/// Gathers one column's statistics, off-heap, for each zone and for the file.
///
/// Zone maps are written as `vortex.stats`, which every release of the reference prunes with.
final class ZoneWriter {
  static final String ID = "vortex.stats";

  private static final int MAX_BIT = 3;
  private static final int MIN_BIT = 4;
  private static final int NULL_COUNT_BIT = 6;
  private static final int NAN_COUNT_BIT = 8;

  /// The reference refuses a temporal statistic beyond about the years -9999 and 9999.
  private static final long FIRST_DAY = -4_371_000;

  private static final long LAST_DAY = 2_932_000;

  private final Type type;
  private final boolean ordered;
  private final int zoneRows;
  private final CompressionContext compression;
  private final Extremes extremes = new Extremes();

  /// The extremes of each part of the open zone, which may span chunks.
  private final VectorBuilder candidates;

  /// The least and then the greatest candidate of each finished zone, or two nulls.
  private final VectorBuilder bounds;

  // The columns of the zone table, while that is being written.
  private final VectorBuilder maxima;
  private final VectorBuilder minima;

  private final ByteOutput nullCounts;
  private final ByteOutput nanCounts;
  private int openRows;
  private long openNulls;
  private long openNans;
  private long nulls;
  private long nans;

  ZoneWriter(Type type, int zoneRows, CompressionContext compression, MemoryAccount memory) {
    this.type = type;
    this.zoneRows = zoneRows;
    this.compression = compression;
    ordered = Extremes.isOrdered(type);
    candidates = new VectorBuilder(memory, type.nullable());
    bounds = new VectorBuilder(memory, type.nullable());
    maxima = new VectorBuilder(memory, type.nullable());
    minima = new VectorBuilder(memory, type.nullable());
    nullCounts = new ByteOutput(memory);
    nanCounts = new ByteOutput(memory);
  }

  /// Takes in the next rows, whose nulls [NullFill] has seen to.
  ///
  /// @param codes each row's code in a dictionary of `dictionarySize` values, if there is one
  void add(Vector chunk, @Nullable Span codes, int dictionarySize) {
    Workspace w = compression.workspace();
    Mask valid = chunk.validity();
    for (int from = 0, count; from < chunk.length(); from += count) {
      count = Math.min(chunk.length() - from, zoneRows - openRows);
      int mark = w.scratch().mark();
      openNulls += valid == null ? 0 : count - valid.count(from, from + count);
      if (ordered && codes != null && type.shape() == Shape.VIEWS && dictionarySize < count) {
        Vector distinct = Vectors.take(chunk, firstRows(codes, dictionarySize, from, count), w);
        addExtremes(distinct, 0, distinct.length(), candidates);
      } else if (ordered) {
        addExtremes(chunk, from, from + count, candidates);
        openNans += extremes.nans();
      }
      openRows += count;
      if (openRows == zoneRows) {
        endZone();
      }
      w.scratch().rewind(mark);
    }
  }

  /// The first row with each code, so that equal strings are not compared again and again.
  private Rows firstRows(Span codes, int dictionarySize, int from, int count) {
    Mask seen = compression.scratch().mask(dictionarySize).fill(false);
    Rows rows = compression.scratch().rows(dictionarySize);
    int found = 0;
    for (int row = from; row < from + count && found < dictionarySize; row++) {
      int code = (int) codes.getLong(8L * row);
      if (!seen.get(code)) {
        seen.set(code);
        rows.set(found++, row);
      }
    }
    rows.truncate(found);
    return rows;
  }

  private boolean addExtremes(Vector values, int from, int to, VectorBuilder target) {
    boolean found = extremes.find(values, from, to);
    if (found) {
      Workspace w = compression.workspace();
      target.append(Bounds.candidate(values, extremes.minRow(), w), 0, 1);
      target.append(Bounds.candidate(values, extremes.maxRow(), w), 0, 1);
    }
    return found;
  }

  /// Ends the open zone, if it has any rows.
  void endZone() {
    if (openRows == 0) {
      return;
    }
    if (ordered && !addExtremes(candidates.vector(), 0, candidates.length(), bounds)) {
      bounds.appendNulls(2);
    }
    candidates.clear();
    nullCounts.putLong(openNulls);
    nanCounts.putLong(openNans);
    nulls += openNulls;
    nans += openNans;
    openRows = 0;
    openNulls = 0;
    openNans = 0;
  }

  int zoneCount() {
    return (int) (nullCounts.length() / 8);
  }

  byte[] metadata() {
    int statistics =
        1 << NULL_COUNT_BIT
            | (ordered ? 1 << MAX_BIT | 1 << MIN_BIT : 0)
            | (countsNans() ? 1 << NAN_COUNT_BIT : 0);
    return ByteBuffer.allocate(6)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(zoneRows)
        .putShort((short) statistics)
        .array();
  }

  private boolean countsNans() {
    return ordered && type.isFloat();
  }

  /// The zone table, in the order of the bits of its [#metadata]. It borrows scratch memory, and
  /// buffers that last until [#releaseTable].
  Encoded compressTable() {
    Scratch scratch = compression.scratch();
    int zones = zoneCount();
    Compressor compressor = new Compressor(compression);
    Encoded table = new Encoded("vortex.struct");
    if (ordered) {
      addBounds(table, maxima, true, compressor);
      addBounds(table, minima, false, compressor);
    }
    table.child(compressor.compress(scratch.vector(Type.U64, zones).setData(nullCounts.span())));
    if (countsNans()) {
      table.child(compressor.compress(scratch.vector(Type.U64, zones).setData(nanCounts.span())));
    }
    return table;
  }

  void releaseTable() {
    maxima.release();
    minima.release();
  }

  private void addBounds(
      Encoded table, VectorBuilder column, boolean upper, Compressor compressor) {
    Scratch scratch = compression.scratch();
    Vector pairs = bounds.vector();
    Mask truncated = scratch.mask(zoneCount());
    for (int zone = 0; zone < zoneCount(); zone++) {
      int row = 2 * zone + (upper ? 1 : 0);
      int mark = scratch.mark();
      truncated.put(zone, Bounds.isTooLong(pairs, row));
      column.append(bound(pairs, row, upper), 0, 1);
      scratch.rewind(mark);
    }
    table.child(compressor.compress(column.vector()));
    table.child(compressor.compress(scratch.vector(Type.BOOL, zoneCount()).setBits(truncated)));
  }

  private Vector bound(Vector pairs, int row, boolean upper) {
    Workspace w = compression.workspace();
    if (pairs.isNull(row)) {
      return Vectors.nulls(pairs.type(), 1, w.scratch());
    }
    if (Bounds.isTooLong(pairs, row)) {
      return upper ? Bounds.above(pairs, row, w.scratch()) : Bounds.below(pairs, row, w.scratch());
    }
    return Bounds.candidate(pairs, row, w);
  }

  FileStatistics fileStatistics() {
    long nanCount = countsNans() ? nans : FileStatistics.UNKNOWN;
    Vector pairs = ordered ? bounds.vector() : null;
    if (pairs == null
        || !extremes.find(pairs, 0, pairs.length())
        || !isScalar(pairs, extremes.minRow())
        || !isScalar(pairs, extremes.maxRow())) {
      return new FileStatistics(null, false, null, false, nulls, nanCount);
    }
    Vector max = bound(pairs, extremes.maxRow(), true);
    return new FileStatistics(
        ScalarValues.of(bound(pairs, extremes.minRow(), false), 0),
        !Bounds.isTooLong(pairs, extremes.minRow()),
        max.isNull(0) ? null : ScalarValues.of(max, 0),
        !Bounds.isTooLong(pairs, extremes.maxRow()),
        nulls,
        nanCount);
  }

  /// Whether the reference takes this value as a scalar. It would not open the file otherwise.
  private boolean isScalar(Vector values, int row) {
    if (!type.isTemporal()) {
      return true;
    }
    long day = type.unit().toDays(values.longAt(row));
    if (type.kind() == Kind.TIME) {
      return day == 0;
    }
    String zone = type.kind() == Kind.TIMESTAMP ? type.zone() : null;
    return day >= FIRST_DAY
        && day <= LAST_DAY
        && (zone == null
            || zone.equals("UTC")
            || (zone.contains("/") && ZoneId.getAvailableZoneIds().contains(zone)));
  }

  void release() {
    releaseTable();
    candidates.release();
    bounds.release();
    nullCounts.release();
    nanCounts.release();
  }
}
