package dev.eddy.io.write.file;

import dev.eddy.encodings.wire.FlatBuilder;
import dev.eddy.encodings.wire.ProtoBuilder;
import org.jspecify.annotations.Nullable;

/// One column's entry in a file's statistics. The bounds are `ScalarValue` messages.
record FileStatistics(
    @Nullable ProtoBuilder min,
    boolean minIsExact,
    @Nullable ProtoBuilder max,
    boolean maxIsExact,
    long nulls,
    long nans) {
  /// In place of the count of NaNs, for a type that has none.
  static final long UNKNOWN = -1;

  long write(FlatBuilder flat) {
    int reference = FlatBuilder.REFERENCE;
    long table =
        flat.table(
            min == null ? 0 : reference,
            1,
            max == null ? 0 : reference,
            1,
            0,
            0,
            0,
            0,
            8,
            0,
            nans == UNKNOWN ? 0 : 8);
    if (min != null) {
      flat.link(table, 0, flat.bytes(min.toArray()));
      flat.set(table, 1, 1, minIsExact ? 1 : 0);
    }
    if (max != null) {
      flat.link(table, 2, flat.bytes(max.toArray()));
      flat.set(table, 3, 1, maxIsExact ? 1 : 0);
    }
    flat.set(table, 8, 8, nulls);
    if (nans != UNKNOWN) {
      flat.set(table, 10, 8, nans);
    }
    return table;
  }
}
