package dev.eddy.arrowschema;

import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.Schema;
import org.jspecify.annotations.Nullable;

/// How an Arrow array lays out its values, and what they are. Widths are in bytes.
public sealed interface Storage {
  record Nulls() implements Storage {}

  record Bits() implements Storage {}

  /// Values of one width, which Eddy takes as they are.
  record Fixed(int width, DataType type) implements Storage {}

  /// Signed integers that stand for something else.
  record Counts(int width, Conversion conversion) implements Storage {}

  /// Integers of 128 bits. The largest has 39 digits.
  record WideIntegers(boolean signed) implements Storage {
    public static final DataType TYPE = DataType.decimal(39, 0);

    public void write(TableWriter writer, int index, long low, long high) {
      long sign = signed ? high >> 63 : 0;
      writer.setUnscaledWords(index, low, high, sign, sign);
    }
  }

  /// Months in 4 bytes; days and milliseconds in 8; or months, days and nanoseconds in 16.
  record Intervals(int width) implements Storage {
    static final DataType TYPE =
        DataType.struct(
            Schema.builder()
                .add("months", DataType.i32())
                .add("days", DataType.i32())
                .add("nanoseconds", DataType.i64())
                .build());
  }

  record Bytes(int offsetWidth, DataType type) implements Storage {}

  record ByteViews(DataType type) implements Storage {}

  /// @param closed for pandas' intervals, which of their ends they include. It becomes a last field
  record Structs(@Nullable String closed) implements Storage {
    public static final String CLOSED_FIELD = "closed";
  }

  record Lists(int offsetWidth) implements Storage {}

  record ListViews(int offsetWidth) implements Storage {}

  record FixedLists(int size) implements Storage {}

  /// Lists of entries, with offsets of 4 bytes.
  record Maps() implements Storage {}

  /// The ends of runs in one child, and their values in another.
  record Runs() implements Storage {}
}
