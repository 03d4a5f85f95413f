package dev.eddy.table.pin;

import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.io.cache.CacheEntry;
import dev.eddy.io.cache.Segment;
import dev.eddy.memory.vector.Vector;
import dev.eddy.table.part.Derived;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The cache entries of one column or one stored index, kept in memory. One thread fills it, and
/// any may then read it.
///
/// For a column whose every piece is one array, or the codes of one dictionary, it also lists the
/// pieces. A row is then read with no walk through layouts, and no reference of its own.
public final class PinnedSegments extends Derived {
  /// Some rows of a column.
  ///
  /// @param start the table's number for the array's first row
  /// @param dictionary null unless the array is codes into these values
  /// @param place what errors call it
  public record Piece(
      long start, EncodedArray array, Segment segment, @Nullable Vector dictionary, String place) {
    public long end() {
      return start + array.length();
    }
  }

  private final Set<CacheEntry> entries = new HashSet<>();
  private final List<Piece> listed = new ArrayList<>();
  private boolean listsAll = true;
  private Piece[] pieces = {};
  private long[] starts = {};

  /// Keeps an entry that the caller holds. Returns the bytes that this adds.
  public long keep(CacheEntry entry) {
    if (entries.contains(entry) || !entry.tryRetain()) {
      return 0;
    }
    entries.add(entry);
    return entry.byteSize();
  }

  /// Adds the next piece, whose entries it keeps.
  ///
  /// @param piece null if its rows are stored in some other way
  public void add(@Nullable Piece piece) {
    listsAll &= piece != null;
    if (piece != null) {
      listed.add(piece);
    }
  }

  /// Follows the last [#add].
  public void finish() {
    if (listsAll) {
      pieces = listed.toArray(Piece[]::new);
      starts = listed.stream().mapToLong(Piece::start).toArray();
    }
    listed.clear();
  }

  public boolean hasPieces() {
    return pieces.length > 0;
  }

  /// The piece that holds a row of the table.
  public Piece pieceOf(long row) {
    int low = 0;
    // It takes no branch that depends on the row, which would be mispredicted.
    for (int left = starts.length; left > 1; left -= left >>> 1) {
      low += left >>> 1 & (int) ((starts[low + (left >>> 1)] - row - 1) >> 63);
    }
    return pieces[low];
  }

  @Override
  protected void free() {
    entries.forEach(CacheEntry::release);
  }
}
