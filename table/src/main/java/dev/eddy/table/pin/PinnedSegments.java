package dev.eddy.table.pin;

import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Patches;
import dev.eddy.encodings.workspace.PatchIndex;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.io.cache.CacheEntry;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.file.Failures;
import dev.eddy.memory.Buffer;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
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
      long start,
      EncodedArray array,
      Segment segment,
      @Nullable Vector dictionary,
      @Nullable PatchIndex patches,
      String place) {
    /// Points a workspace at the array's bytes.
    public Workspace readBy(Workspace w) {
      return w.reading(segment.bytes(), segment.expansions()).knowing(patches);
    }

    public long end() {
      return start + array.length();
    }
  }

  private final MemoryAccount memory;
  private final List<Buffer> patchIndexes = new ArrayList<>();
  private final Set<CacheEntry> entries = new HashSet<>();
  private final List<Piece> listed = new ArrayList<>();
  private boolean listsAll = true;
  private Piece[] pieces = {};
  private long[] starts = {};
  private boolean readsRowsAlone;

  public PinnedSegments(MemoryAccount memory) {
    this.memory = memory;
  }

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
  public void add(@Nullable Piece piece, Workspace w) {
    listsAll &= piece != null;
    if (piece != null && listsAll) {
      try {
        listed.add(
            new Piece(
                piece.start,
                piece.array,
                piece.segment,
                piece.dictionary,
                indexPatches(piece.array, piece.readBy(w)),
                piece.place));
      } catch (RuntimeException e) {
        throw Failures.at(piece.place, e);
      }
    }
  }

  private @Nullable PatchIndex indexPatches(EncodedArray array, Workspace w) {
    List<Patches> all = new ArrayList<>();
    if (array.readsRowsAlone()) {
      array.forEachPatches(all::add);
    }
    PatchIndex indexes = null;
    for (Patches patches : all) {
      long bytes = patches.indexBytes();
      if (bytes > 0) {
        patchIndexes.add(memory.allocate(bytes));
        indexes = patches.index(w, patchIndexes.getLast().view(new Span(), 0, bytes), indexes);
      }
    }
    return indexes;
  }

  /// Follows the last [#add].
  public void finish() {
    if (listsAll) {
      pieces = listed.toArray(Piece[]::new);
      starts = listed.stream().mapToLong(Piece::start).toArray();
      readsRowsAlone = listed.stream().allMatch(piece -> piece.array.readsRowsAlone());
    }
    listed.clear();
  }

  /// 0 unless it lists them.
  public int pieceCount() {
    return pieces.length;
  }

  /// Whether [EncodedArray#readsRowsAlone] holds for every piece.
  public boolean readsRowsAlone() {
    return readsRowsAlone;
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
    patchIndexes.forEach(Buffer::release);
  }
}
