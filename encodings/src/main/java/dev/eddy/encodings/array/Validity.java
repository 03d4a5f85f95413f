package dev.eddy.encodings.array;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import org.jspecify.annotations.Nullable;

/// An array's optional validity child. Immutable.
public final class Validity {
  public static final Validity ALL_VALID = new Validity(null);

  private final @Nullable EncodedArray bits;

  Validity(@Nullable EncodedArray bits) {
    this.bits = bits;
  }

  /// A set bit for each row that is not null, or null if none is.
  public @Nullable Mask decode(Workspace w, int begin, int count) {
    return bits == null ? null : unlessFull(bits.decode(w, begin, count).bits());
  }

  public @Nullable Mask gather(Workspace w, Rows rows) {
    return bits == null ? null : unlessFull(bits.gather(w, rows).bits());
  }

  /// See [EncodedArray#locate]. Bits are few, so it asks for them all.
  public boolean locate(Footprint bytes) {
    return bits == null || bits.locateAll(bytes);
  }

  private static @Nullable Mask unlessFull(Mask valid) {
    return valid.count() == valid.length() ? null : valid;
  }

  /// Clears bit `i` of `mask` if row `begin + i` is null.
  public void dropNulls(Workspace w, int begin, Mask mask) {
    if (bits != null) {
      mask.and(bits.decode(w, begin, mask.length()).bits());
    }
  }

  public boolean isNull(Workspace w, int row) {
    return bits != null && bits.longAt(w, row) == 0;
  }

  /// See [EncodedArray#prefetch].
  public void prefetch(Workspace w, int row) {
    if (bits != null) {
      bits.prefetch(w, row);
    }
  }

  /// See [EncodedArray#readsRowsAlone].
  public boolean readsRowsAlone() {
    return bits == null || bits.readsRowsAlone();
  }
}
