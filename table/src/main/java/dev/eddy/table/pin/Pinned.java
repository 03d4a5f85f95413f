package dev.eddy.table.pin;

import dev.eddy.table.part.Derived;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// All that a table has pinned at one moment. A reader takes one reference to the whole. Immutable.
public final class Pinned extends Derived {
  private final Map<Object, PinnedSegments> segments;
  private final @Nullable RowFormat format;
  private final RowCopy[] copies;

  /// Nothing.
  public Pinned() {
    this(Map.of(), null, new RowCopy[0]);
  }

  /// Takes a reference to each part of its content.
  private Pinned(
      Map<Object, PinnedSegments> segments, @Nullable RowFormat format, RowCopy[] copies) {
    this.segments = segments;
    this.format = format;
    this.copies = copies;
    forEachOwned(Derived::retain);
  }

  public boolean isEmpty() {
    return segments.isEmpty() && format == null;
  }

  /// @param owner a [ColumnPath], or the [KeyColumns] of a stored index
  public @Nullable PinnedSegments segmentsOf(Object owner) {
    return segments.get(owner);
  }

  /// Null unless rows are pinned.
  public @Nullable RowFormat rowFormat() {
    return format;
  }

  /// One for each part, if rows are pinned. The caller must not change the array.
  public RowCopy[] rowCopies() {
    return copies;
  }

  public Pinned with(Map<Object, PinnedSegments> more) {
    Map<Object, PinnedSegments> all = new HashMap<>(segments);
    all.putAll(more);
    return new Pinned(all, format, copies);
  }

  public Pinned withoutSegmentsOf(Predicate<Object> owners) {
    Map<Object, PinnedSegments> left = new HashMap<>(segments);
    left.keySet().removeIf(owners);
    return new Pinned(left, format, copies);
  }

  /// The same, with these rows in place of any others.
  public Pinned withRows(@Nullable RowFormat rows, List<RowCopy> byPart) {
    return new Pinned(segments, rows, byPart.toArray(RowCopy[]::new));
  }

  private void forEachOwned(Consumer<Derived> action) {
    segments.values().forEach(action);
    Arrays.stream(copies).forEach(action);
  }

  @Override
  protected void free() {
    forEachOwned(Derived::release);
  }
}
