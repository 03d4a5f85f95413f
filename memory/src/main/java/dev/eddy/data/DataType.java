package dev.eddy.data;

import static java.util.Objects.requireNonNull;

import dev.eddy.memory.Facades;
import dev.eddy.memory.type.Type;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The logical type of a column, with its nullability. Immutable, and compared by value.
///
/// The factories give types that admit no null; call [#nullable] for one that does. `toString`
/// gives the name used on the command line, such as `i64`, `decimal(15,2)` or `list<utf8?>`.
public final class DataType {
  static {
    Facades.install(new DataAccess());
  }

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

  final Type type;

  DataType(Type type) {
    this.type = type;
  }

  public Kind kind() {
    return type.kind();
  }

  public boolean isNullable() {
    return type.isNullable();
  }

  /// This type, admitting nulls.
  public DataType nullable() {
    return new DataType(type.nullable());
  }

  /// The number of digits of a decimal.
  ///
  /// This and the accessors below throw [IllegalStateException] on a type of another kind.
  public int precision() {
    return type.precision();
  }

  /// A decimal's value is its unscaled integer times ten to the power of minus this.
  public int scale() {
    return type.scale();
  }

  /// What a date, time or timestamp counts.
  public TimeUnit unit() {
    return type.unit();
  }

  /// The zone of a timestamp, whose values are then UTC instants; null for wall-clock time.
  public @Nullable String zone() {
    return type.zone();
  }

  /// The fields of a struct.
  public Schema fields() {
    return new Schema(type.fields());
  }

  /// The type of the elements of either kind of list, or of the entries of a map.
  public DataType element() {
    return new DataType(type.element());
  }

  /// The number of elements in each value of a fixed-size list.
  public int listSize() {
    return type.listSize();
  }

  /// The type whose only value is null.
  public static DataType nullType() {
    return new DataType(Type.NULL);
  }

  public static DataType bool() {
    return new DataType(Type.BOOL);
  }

  public static DataType u8() {
    return new DataType(Type.U8);
  }

  public static DataType u16() {
    return new DataType(Type.U16);
  }

  public static DataType u32() {
    return new DataType(Type.U32);
  }

  public static DataType u64() {
    return new DataType(Type.U64);
  }

  public static DataType i8() {
    return new DataType(Type.I8);
  }

  public static DataType i16() {
    return new DataType(Type.I16);
  }

  public static DataType i32() {
    return new DataType(Type.I32);
  }

  public static DataType i64() {
    return new DataType(Type.I64);
  }

  public static DataType f16() {
    return new DataType(Type.F16);
  }

  public static DataType f32() {
    return new DataType(Type.F32);
  }

  public static DataType f64() {
    return new DataType(Type.F64);
  }

  public static DataType utf8() {
    return new DataType(Type.UTF8);
  }

  public static DataType binary() {
    return new DataType(Type.BINARY);
  }

  public static DataType uuid() {
    return new DataType(Type.UUID);
  }

  /// A decimal of 1 to 76 digits. The scale is at most the precision, and may be negative.
  public static DataType decimal(int precision, int scale) {
    return new DataType(Type.decimal(precision, scale));
  }

  /// Days since 1970-01-01.
  public static DataType date() {
    return new DataType(Type.DATE);
  }

  /// A date counted in days or milliseconds since 1970-01-01.
  public static DataType date(TimeUnit unit) {
    return new DataType(Type.date(unit));
  }

  /// A time of day, counted from midnight in seconds or a finer unit.
  public static DataType time(TimeUnit unit) {
    return new DataType(Type.time(unit));
  }

  /// A wall-clock time, counted from 1970-01-01 00:00 in seconds or a finer unit.
  public static DataType timestamp(TimeUnit unit) {
    return new DataType(Type.timestamp(unit, null));
  }

  /// An instant, with the IANA name of the zone that it belongs to.
  public static DataType timestamp(TimeUnit unit, String zone) {
    return new DataType(Type.timestamp(unit, requireNonNull(zone)));
  }

  public static DataType struct(Schema fields) {
    return new DataType(Type.struct(fields.fields));
  }

  public static DataType list(DataType element) {
    return new DataType(Type.list(element.type));
  }

  public static DataType fixedSizeList(DataType element, int size) {
    return new DataType(Type.fixedSizeList(element.type, size));
  }

  /// Entries in the order that they were written, each a struct of a `key` and a `value`.
  ///
  /// @throws IllegalArgumentException if `key` is nullable
  public static DataType map(DataType key, DataType value) {
    return new DataType(Type.map(key.type, value.type));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DataType that && type.equals(that.type);
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }

  @Override
  public String toString() {
    return type.toString();
  }
}
