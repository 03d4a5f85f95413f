package dev.eddy.testkit.model;

import dev.eddy.Cursor;
import dev.eddy.Table;
import dev.eddy.testkit.arrays.Values;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.roaringbitmap.ImmutableBitmapDataProvider;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.longlong.ImmutableLongBitmapDataProvider;
import org.roaringbitmap.longlong.LongBitmapDataProvider;
import org.roaringbitmap.longlong.Roaring64Bitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/// A set of rows, and the kind of bitmap in which Eddy is given it.
public record RowBitmap(BitSet rows, Form form) {
  public enum Form {
    PLAIN,
    RUNS,
    OFF_HEAP,
    WIDE,
    WIDE_TREE
  }

  /// Scattered rows or runs, at any density, and some that are past the end.
  public static RowBitmap random(Random random, int rowCount) {
    double share = Values.pick(List.of(0.0, 0.02, 0.3, 0.5, 0.5, 0.9, 1.0), random);
    int longestRun = Values.pick(List.of(1, 1, 10, 1 + rowCount / 3), random);
    BitSet rows = new BitSet();
    for (int from = 0, to; from < rowCount + 2; from = to) {
      to = from + 1 + random.nextInt(longestRun);
      rows.set(from, to, random.nextDouble() < share);
    }
    return new RowBitmap(rows, Values.pick(List.of(Form.values()), random));
  }

  public Table deleteFrom(Table table) {
    return isWide() ? table.withoutRows(wide()) : table.withoutRows(narrow());
  }

  public Cursor choose(Cursor cursor) {
    return isWide() ? cursor.setRows(wide()) : cursor.setRows(narrow());
  }

  private boolean isWide() {
    return form == Form.WIDE || form == Form.WIDE_TREE;
  }

  private ImmutableBitmapDataProvider narrow() {
    RoaringBitmap bitmap = RoaringBitmap.bitmapOf(rows.stream().toArray());
    bitmap.add(-1);
    if (form == Form.PLAIN) {
      return bitmap;
    }
    bitmap.runOptimize();
    if (form == Form.RUNS) {
      return bitmap;
    }
    ByteBuffer bytes = ByteBuffer.allocateDirect(bitmap.serializedSizeInBytes());
    bitmap.serialize(bytes);
    return new ImmutableRoaringBitmap(bytes.flip());
  }

  private ImmutableLongBitmapDataProvider wide() {
    LongBitmapDataProvider bitmap =
        form == Form.WIDE ? new Roaring64Bitmap() : new Roaring64NavigableMap();
    rows.stream().forEach(bitmap::addLong);
    bitmap.addLong((1L << 32) + 1);
    bitmap.addLong(-1);
    return bitmap;
  }
}
