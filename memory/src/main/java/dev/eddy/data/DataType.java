package dev.eddy.data;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The logical type of a column, with its nullability. Immutable, and compared by value.
///
/// The factories give types that admit no null; call [#nullable] for one that does. `toString`
/// gives the name used on the command line, such as `i64`, `decimal(15,2)` or `list<utf8?>`.
public sealed class DataType permits Type {
  /// What a type's values are. Later releases may add kinds.
  public enum Kind {
    NULL,
    BOOL,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
    DECIMAL,
    UTF8,
    BINARY,
    DATE,
    TIME,
    TIMESTAMP,
    UUID,
    STRUCT,
    LIST,
    FIXED_SIZE_LIST,
    /// Read and written as a list of structs, each with a `key` and a `value`.
    MAP,
    /// A value of any shape, read as its JSON text.
    VARIANT,
    /// A type that this release cannot read. Only a query that reads the column fails.
    UNSUPPORTED
  }

  private final Kind kind;
  private final boolean nullable;

  /// The digits of a decimal, or the elements of a fixed-size list.
  private final int size;

  private final int scale;
  private final @Nullable TimeUnit unit;

  /// The zone of a timestamp, or the description of an unsupported type.
  private final @Nullable String text;

  private final @Nullable Schema fields;
  private final @Nullable DataType element;

  /// For Eddy's own subclass. Use the factories.
  protected DataType(
      Kind kind,
      boolean nullable,
      int size,
      int scale,
      @Nullable TimeUnit unit,
      @Nullable String text,
      @Nullable Schema fields,
      @Nullable DataType element) {
    this.kind = kind;
    this.nullable = nullable;
    this.size = size;
    this.scale = scale;
    this.unit = unit;
    this.text = text;
    this.fields = fields;
    this.element = element;
  }

  public Kind kind() {
    return kind;
  }

  public boolean isNullable() {
    return nullable;
  }

  /// This type, admitting nulls.
  public DataType nullable() {
    return Type.of(this).withNullability(true);
  }

  /// The number of digits of a decimal.
  ///
  /// This and the accessors below throw [IllegalStateException] on a type of another kind.
  public int precision() {
    check(kind == Kind.DECIMAL, "precision");
    return size;
  }

  /// A decimal's value is its unscaled integer times ten to the power of minus this.
  public int scale() {
    check(kind == Kind.DECIMAL, "scale");
    return scale;
  }

  /// What a date, time or timestamp counts.
  public TimeUnit unit() {
    check(unit != null, "unit");
    return requireNonNull(unit);
  }

  /// The zone of a timestamp, whose values are then UTC instants; null for wall-clock time.
  public @Nullable String zone() {
    check(kind == Kind.TIMESTAMP, "zone");
    return text;
  }

  /// The fields of a struct.
  public Schema fields() {
    check(fields != null, "fields");
    return requireNonNull(fields);
  }

  /// The type of the elements of either kind of list, or of the entries of a map.
  public DataType element() {
    check(element != null, "element type");
    return requireNonNull(element);
  }

  /// The number of elements in each value of a fixed-size list.
  public int listSize() {
    check(kind == Kind.FIXED_SIZE_LIST, "list size");
    return size;
  }

  private void check(boolean present, String what) {
    if (!present) {
      throw new IllegalStateException(this + " has no " + what);
    }
  }

  /// The type whose only value is null.
  public static DataType nullType() {
    return Type.NULL;
  }

  public static DataType bool() {
    return Type.BOOL;
  }

  public static DataType u8() {
    return Type.U8;
  }

  public static DataType u16() {
    return Type.U16;
  }

  public static DataType u32() {
    return Type.U32;
  }

  public static DataType u64() {
    return Type.U64;
  }

  public static DataType i8() {
    return Type.I8;
  }

  public static DataType i16() {
    return Type.I16;
  }

  public static DataType i32() {
    return Type.I32;
  }

  public static DataType i64() {
    return Type.I64;
  }

  public static DataType f16() {
    return Type.F16;
  }

  public static DataType f32() {
    return Type.F32;
  }

  public static DataType f64() {
    return Type.F64;
  }

  public static DataType utf8() {
    return Type.UTF8;
  }

  public static DataType binary() {
    return Type.BINARY;
  }

  public static DataType uuid() {
    return Type.UUID;
  }

  /// A decimal of 1 to 76 digits. The scale is at most the precision, and may be negative.
  public static DataType decimal(int precision, int scale) {
    return Type.decimal(precision, scale);
  }

  /// Days since 1970-01-01.
  public static DataType date() {
    return Type.DATE;
  }

  /// A date counted in days or milliseconds since 1970-01-01.
  public static DataType date(TimeUnit unit) {
    return Type.date(unit);
  }

  /// A time of day, counted from midnight in seconds or a finer unit.
  public static DataType time(TimeUnit unit) {
    return Type.time(unit);
  }

  /// A wall-clock time, counted from 1970-01-01 00:00 in seconds or a finer unit.
  public static DataType timestamp(TimeUnit unit) {
    return Type.timestamp(unit, null);
  }

  /// An instant, with the IANA name of the zone that it belongs to.
  public static DataType timestamp(TimeUnit unit, String zone) {
    return Type.timestamp(unit, requireNonNull(zone));
  }

  public static DataType struct(Schema fields) {
    return Type.struct(Fields.of(fields));
  }

  public static DataType list(DataType element) {
    return Type.list(Type.of(element));
  }

  public static DataType fixedSizeList(DataType element, int size) {
    return Type.fixedSizeList(Type.of(element), size);
  }

  /// Entries in the order that they were written, each a struct of a `key` and a `value`.
  ///
  /// @throws IllegalArgumentException if `key` is nullable
  public static DataType map(DataType key, DataType value) {
    return Type.map(Type.of(key), Type.of(value));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this
        || (other instanceof DataType that
            && kind == that.kind
            && nullable == that.nullable
            && size == that.size
            && scale == that.scale
            && unit == that.unit
            && Objects.equals(text, that.text)
            && Objects.equals(fields, that.fields)
            && Objects.equals(element, that.element)
            && Objects.equals(Type.of(this).extension(), Type.of(that).extension()));
  }

  @Override
  public int hashCode() {
    return (kind.hashCode() * 31 + size) * 2 + (nullable ? 1 : 0);
  }

  @Override
  public String toString() {
    String name = kind.name().toLowerCase(Locale.ROOT);
    String full =
        switch (kind) {
          case DECIMAL -> name + "(" + precision() + "," + scale() + ")";
          case DATE -> unit() == TimeUnit.DAYS ? name : name + "(ms)";
          case TIME, TIMESTAMP ->
              name + "(" + unitSymbol() + (text == null ? "" : "," + text) + ")";
          case STRUCT -> name + fields();
          case LIST -> name + "<" + element() + ">";
          case FIXED_SIZE_LIST -> name + "<" + element() + "," + listSize() + ">";
          case MAP ->
              name + "<" + element().fields().type(0) + "," + element().fields().type(1) + ">";
          case UNSUPPORTED -> name + "(" + text + ")";
          default -> name;
        };
    return nullable && kind != Kind.NULL && kind != Kind.UNSUPPORTED ? full + "?" : full;
  }

  private String unitSymbol() {
    return switch (unit()) {
      case NANOSECONDS -> "ns";
      case MICROSECONDS -> "us";
      case MILLISECONDS -> "ms";
      default -> "s";
    };
  }
}
