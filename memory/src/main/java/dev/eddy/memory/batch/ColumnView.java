package dev.eddy.memory.batch;

import dev.eddy.data.BinaryColumn;
import dev.eddy.data.BooleanColumn;
import dev.eddy.data.Column;
import dev.eddy.data.DataType;
import dev.eddy.data.DecimalColumn;
import dev.eddy.data.DoubleColumn;
import dev.eddy.data.FloatColumn;
import dev.eddy.data.ListColumn;
import dev.eddy.data.LongColumn;
import dev.eddy.data.StringColumn;
import dev.eddy.data.StructColumn;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/// The public face of a flat vector. It is made once, and pointed at each batch's vector in turn.
///
/// A getter is inlined into its caller's loop, where C2 has room for only a dozen segment accesses,
/// and a branch that any caller has ever taken stays in all of them. So values are zeroed under
/// their nulls as the batch is bound, and a getter makes one access with no test but the row's.
public abstract sealed class ColumnView implements Column
    permits BytesView,
        NestedViews.Lists,
        NestedViews.Structs,
        NumberViews.Booleans,
        NumberViews.Decimals,
        NumberViews.Doubles,
        NumberViews.Floats,
        NumberViews.Longs,
        NumberViews.Nulls {
  private static final Vector UNBOUND = new Vector();

  final Type type;
  private final String name;

  /// Another typed view of the same vector, where a type has two.
  private final @Nullable ColumnView alternative;

  /// The same once it has been asked for. Until then it is not kept up to date.
  private @Nullable ColumnView shownAlternative;

  Vector vector = UNBOUND;
  int rowCount;

  // Held apart from their spans, so that reading them is never a call in the caller's loop.
  MemorySegment values = MemorySegment.NULL;
  long valuesOffset;
  private @Nullable MemorySegment validity;
  private long validityOffset;
  private boolean bound;

  @SuppressWarnings("unused") // It is only held.
  private BatchOwner owner = BatchOwner.NONE;

  ColumnView(String name, Type type, @Nullable ColumnView alternative) {
    this.name = name;
    this.type = type;
    this.alternative = alternative;
  }

  static ColumnView of(String name, Type type) {
    return switch (type.kind()) {
      case NULL, UNSUPPORTED -> new NumberViews.Nulls(name, type);
      case BOOL -> new NumberViews.Booleans(name, type);
      case F16, F32 -> new NumberViews.Floats(name, type);
      case F64 -> new NumberViews.Doubles(name, type);
      case DECIMAL -> new NumberViews.Decimals(name, type);
      case UTF8, BINARY, UUID, VARIANT -> new BytesView(name, type);
      case STRUCT -> new NestedViews.Structs(name, type);
      case LIST, FIXED_SIZE_LIST, MAP -> new NestedViews.Lists(name, type);
      case U8, U16, U32, U64, I8, I16, I32, I64, DATE, TIME, TIMESTAMP ->
          NumberViews.longs(name, type);
    };
  }

  static ColumnView[] of(Fields fields) {
    ColumnView[] views = new ColumnView[fields.size()];
    for (int i = 0; i < views.length; i++) {
      views[i] = of(fields.name(i), fields.type(i));
    }
    return views;
  }

  /// See [BatchOwner].
  void keepReachable(BatchOwner lender) {
    owner = lender;
    if (alternative != null) {
      alternative.keepReachable(lender);
    }
  }

  /// Shows the first `rowCount` rows of `vector`, borrowing it until [#unbind].
  ///
  /// @param scratch holds a copy of any values with nulls; null if they may be overwritten instead
  void bind(Vector vector, int rowCount, @Nullable Scratch scratch) {
    Mask valid = vector.validity();
    Span data = vector.data();
    if (valid != null && (type.shape() == Shape.FIXED || type.shape() == Shape.VIEWS)) {
      data = ZeroedNulls.of(data, type.width(), valid, rowCount, scratch);
    }
    this.vector = vector;
    this.rowCount = rowCount;
    values = data.segment();
    valuesOffset = data.offset();
    validity = valid == null ? null : valid.words().segment();
    validityOffset = valid == null ? 0 : valid.words().offset();
    bound = true;
    if (shownAlternative != null) {
      shownAlternative.mirror(this);
    }
  }

  private void mirror(ColumnView main) {
    vector = main.vector;
    rowCount = main.rowCount;
    values = main.values;
    valuesOffset = main.valuesOffset;
    validity = main.validity;
    validityOffset = main.validityOffset;
    bound = main.bound;
  }

  void unbind() {
    rowCount = 0;
    bound = false;
    if (shownAlternative != null) {
      shownAlternative.unbind();
    }
  }

  final void checkBound() {
    if (!bound) {
      throw BatchView.stale();
    }
  }

  @Override
  public final DataType type() {
    return type;
  }

  @Override
  public final int rowCount() {
    checkBound();
    return rowCount;
  }

  @Override
  public final boolean isNull(int row) {
    checkRow(row);
    return validity != null
        && ((Span.NATIVE.cast(validity).get(ValueLayout.JAVA_BYTE, validityOffset + (row >>> 3))
                    >>> (row & 7))
                & 1)
            == 0;
  }

  final void checkRow(int row) {
    if (Integer.compareUnsigned(row, rowCount) >= 0) {
      throw noSuchRow(row);
    }
  }

  private RuntimeException noSuchRow(int row) {
    return bound
        ? new IndexOutOfBoundsException("row " + row + " of a batch of " + rowCount)
        : BatchView.stale();
  }

  @Override
  public final boolean mayHaveNulls() {
    checkBound();
    return validity != null;
  }

  @Override
  public final LongColumn asLongs() {
    return as(NumberViews.Longs.class, "longs");
  }

  @Override
  public final FloatColumn asFloats() {
    return as(NumberViews.Floats.class, "floats");
  }

  @Override
  public final DoubleColumn asDoubles() {
    return as(NumberViews.Doubles.class, "doubles");
  }

  @Override
  public final BooleanColumn asBooleans() {
    return as(NumberViews.Booleans.class, "booleans");
  }

  @Override
  public final StringColumn asStrings() {
    if (type.kind() != DataType.Kind.UTF8 && type.kind() != DataType.Kind.VARIANT) {
      throw wrongType("strings");
    }
    return (BytesView) this;
  }

  @Override
  public final BinaryColumn asBinaries() {
    return as(BytesView.class, "binaries");
  }

  @Override
  public final DecimalColumn asDecimals() {
    return as(NumberViews.Decimals.class, "decimals");
  }

  @Override
  public final StructColumn asStructs() {
    return as(NestedViews.Structs.class, "structs");
  }

  @Override
  public final ListColumn asLists() {
    return as(NestedViews.Lists.class, "lists");
  }

  private <T> T as(Class<T> view, String wanted) {
    if (view.isInstance(this)) {
      return view.cast(this);
    }
    if (alternative != null && view.isInstance(alternative)) {
      return view.cast(shown(alternative));
    }
    throw wrongType(wanted);
  }

  /// Readers of a retained batch may race here, but all write the same values.
  private ColumnView shown(ColumnView other) {
    if (shownAlternative == null) {
      other.mirror(this);
      VarHandle.storeStoreFence();
      shownAlternative = other;
    }
    VarHandle.loadLoadFence();
    return other;
  }

  @Override
  public final @Nullable Object getObject(int row) {
    return isNull(row) ? null : ColumnObjects.valueOf(this, row);
  }

  final void requireKind(DataType.Kind kind, String wanted) {
    if (type.kind() != kind) {
      throw wrongType(wanted);
    }
  }

  final IllegalArgumentException wrongType(String wanted) {
    return new IllegalArgumentException(
        "column \"" + name + "\" is " + type + ", and cannot be read as " + wanted);
  }
}
