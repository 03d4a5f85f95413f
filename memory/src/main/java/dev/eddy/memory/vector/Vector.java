package dev.eddy.memory.vector;

import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A flyweight over the values of one column for a run of rows. It owns no memory.
///
/// A vector is flat, in the [Shape] of its type; or a dictionary of codes into a flat vector; or
/// runs of the values of one. Every accessor below but those forms' own needs a flat one. Whoever
/// receives a vector may change the flyweight, but may overwrite its data only if that
/// [Span#isWritable], and its masks never.
///
/// These hold for every vector: the value under a null is arbitrary, but its view or list range is
/// safe to follow; and the fields of a struct are null wherever the struct is.
public final class Vector {
  private static final Span NO_BYTES = new Span();
  private static final Mask NO_BITS = new Mask();

  private Type type = Type.NULL;
  private int length;
  private @Nullable Mask validity;
  private Span data = NO_BYTES;
  private Span sizes = NO_BYTES;
  private Mask bits = NO_BITS;

  // Arrays, since lists would double the size of a flyweight, and a wide scan has very many.
  private Span[] buffers = new Span[4];
  private Vector[] children = new Vector[4];
  private int bufferCount;
  private int childCount;

  private @Nullable Rows codes;
  private @Nullable Object dictionary;
  private @Nullable Rows runEnds;

  /// Empties this flyweight for reuse.
  public Vector reset(Type type, int length) {
    this.type = type;
    this.length = length;
    validity = null;
    codes = null;
    runEnds = null;
    if ((bufferCount | childCount) != 0) {
      Arrays.fill(buffers, 0, bufferCount, null);
      Arrays.fill(children, 0, childCount, null);
      bufferCount = 0;
      childCount = 0;
    }
    return this;
  }

  public Type type() {
    return type;
  }

  /// Relabels the same bytes as another type of the same shape and width.
  public Vector setType(Type type) {
    this.type = type;
    return this;
  }

  public int length() {
    return length;
  }

  /// A set bit for each row that is not null; null if none is.
  public @Nullable Mask validity() {
    return validity;
  }

  /// Borrows `validity`. For a struct, use [#addNulls] unless its fields have these nulls already.
  public Vector setValidity(@Nullable Mask validity) {
    this.validity = validity;
    return this;
  }

  /// Makes null each row whose bit in `valid` is clear, in a struct's fields too. Borrows `valid`.
  public Vector addNulls(@Nullable Mask valid, Scratch scratch) {
    if (valid == null) {
      return this;
    }
    if (validity == null) {
      validity = valid;
    } else {
      validity = scratch.copy(validity);
      validity.and(valid);
    }
    if (type.shape() == Shape.STRUCT && isFlat()) {
      for (int i = 0; i < childCount; i++) {
        children[i].addNulls(valid, scratch);
      }
    }
    return this;
  }

  /// Makes one row null, in a vector whose validity only this method has set.
  public void setOwnNull(int row, Scratch scratch) {
    if (validity == null) {
      validity = scratch.mask(length).fill(true);
    }
    validity.clear(row);
  }

  public boolean isNull(int row) {
    return validity != null && !validity.get(row);
  }

  /// The fixed-width values, the string views, or the offsets of lists.
  public Span data() {
    return data;
  }

  public Vector setData(Span data) {
    this.data = data;
    return this;
  }

  /// The values of a bool vector.
  public Mask bits() {
    return bits;
  }

  public Vector setBits(Mask bits) {
    this.bits = bits;
    return this;
  }

  /// The value of an integer-backed row, extended as its type says. A u64 gives its bits.
  public long longAt(int row) {
    int width = type.width();
    long value = data.signedAt(width, row);
    return type.isUnsigned() ? value & Mask.lowBits(8 * width) : value;
  }

  /// The value of a row of any float type.
  public double doubleAt(int row) {
    return switch (type.width()) {
      case 8 -> Double.longBitsToDouble(data.getLong(8L * row));
      case 4 -> Float.intBitsToFloat(data.getInt(4L * row));
      default -> Float.float16ToFloat(data.getShort(2L * row));
    };
  }

  public int bufferCount() {
    return bufferCount;
  }

  /// A buffer that string views point into.
  public Span buffer(int index) {
    return buffers[Objects.checkIndex(index, bufferCount)];
  }

  public Vector addBuffer(Span buffer) {
    if (bufferCount == buffers.length) {
      buffers = Arrays.copyOf(buffers, 2 * bufferCount);
    }
    buffers[bufferCount++] = buffer;
    return this;
  }

  /// Borrows all the string buffers of `source`, so that its views mean the same here.
  public Vector addBuffers(Vector source) {
    for (int i = 0; i < source.bufferCount; i++) {
      addBuffer(source.buffers[i]);
    }
    return this;
  }

  /// The length in bytes of a string, binary or UUID value.
  public int byteLength(int row) {
    return data.getInt(16L * row);
  }

  /// The span that holds a value's bytes, at [#byteOffset].
  public Span byteSpan(int row) {
    return byteLength(row) <= Views.INLINE_BYTES ? data : buffer(data.getInt(16L * row + 8));
  }

  public long byteOffset(int row) {
    return byteLength(row) <= Views.INLINE_BYTES ? 16L * row + 4 : data.getInt(16L * row + 12);
  }

  /// A struct's field, or as child 0 the elements of a list or the values of a dictionary or of
  /// runs.
  public Vector child(int index) {
    return children[Objects.checkIndex(index, childCount)];
  }

  public int childCount() {
    return childCount;
  }

  public Vector addChild(Vector child) {
    if (childCount == children.length) {
      children = Arrays.copyOf(children, 2 * childCount);
    }
    children[childCount++] = child;
    return this;
  }

  /// The i32 sizes of variable-size lists.
  public Span sizes() {
    return sizes;
  }

  public Vector setSizes(Span sizes) {
    this.sizes = sizes;
    return this;
  }

  /// Where a list of either kind starts among the elements.
  public int listOffset(int row) {
    return type.shape() == Shape.LIST ? data.getInt(4L * row) : row * type.listSize();
  }

  public int listSize(int row) {
    return type.shape() == Shape.LIST ? sizes.getInt(4L * row) : type.listSize();
  }

  public boolean isFlat() {
    return codes == null && runEnds == null;
  }

  /// The row at which each run ends; null unless this is in runs. No run is empty.
  public @Nullable Rows runEnds() {
    return runEnds;
  }

  /// Makes this runs, one for each of `values`. A row is null as in a dictionary.
  public Vector setRuns(Rows ends, Vector values) {
    runEnds = ends;
    return addChild(values);
  }

  /// Gives a dictionary or runs as many other values, and their type.
  public Vector replaceValues(Vector values) {
    children[0] = values;
    return setType(values.type());
  }

  /// The rows of child 0 that a dictionary vector stands for; null for any other vector.
  public @Nullable Rows codes() {
    return codes;
  }

  /// Tells dictionary vectors apart: within one column of one execution, those that give the same
  /// object have the same values.
  public @Nullable Object dictionary() {
    return dictionary;
  }

  /// Makes this a dictionary. A row is null if its validity bit is clear or its value is null.
  public Vector setDictionary(Rows codes, Vector values, Object dictionary) {
    this.codes = codes;
    this.dictionary = dictionary;
    return addChild(values);
  }
}
