package dev.eddy.memory.type;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// A logical type, and how its values are held in memory. Every [DataType] is one.
public final class Type extends DataType {
  public static final int MAX_PRECISION = 76;

  public static final Type NULL = new Type(Kind.NULL, true, Shape.NULLS, 0, Details.NONE);
  public static final Type BOOL = plain(Kind.BOOL, Shape.BITS, 0);
  public static final Type U8 = plain(Kind.U8, Shape.FIXED, 1);
  public static final Type U16 = plain(Kind.U16, Shape.FIXED, 2);
  public static final Type U32 = plain(Kind.U32, Shape.FIXED, 4);
  public static final Type U64 = plain(Kind.U64, Shape.FIXED, 8);
  public static final Type I8 = plain(Kind.I8, Shape.FIXED, 1);
  public static final Type I16 = plain(Kind.I16, Shape.FIXED, 2);
  public static final Type I32 = plain(Kind.I32, Shape.FIXED, 4);
  public static final Type I64 = plain(Kind.I64, Shape.FIXED, 8);
  public static final Type F16 = plain(Kind.F16, Shape.FIXED, 2);
  public static final Type F32 = plain(Kind.F32, Shape.FIXED, 4);
  public static final Type F64 = plain(Kind.F64, Shape.FIXED, 8);
  public static final Type UTF8 = plain(Kind.UTF8, Shape.VIEWS, 16);
  public static final Type BINARY = plain(Kind.BINARY, Shape.VIEWS, 16);

  /// Held as 16-byte binary values, so that everything that compares or copies those serves it too.
  public static final Type UUID = plain(Kind.UUID, Shape.VIEWS, 16);

  /// Held as JSON text.
  public static final Type VARIANT = plain(Kind.VARIANT, Shape.VIEWS, 16);

  public static final Type DATE = date(TimeUnit.DAYS);

  /// An extension type that Eddy gives no meaning to, and reads as its storage.
  ///
  /// @param metadata the extension's bytes, in hexadecimal
  public record Extension(String id, String metadata, Type storage) {}

  /// The parameters of the kinds that have any.
  private record Details(
      int size,
      int scale,
      @Nullable TimeUnit unit,
      @Nullable String text,
      @Nullable Fields fields,
      @Nullable Type element,
      @Nullable Extension extension) {
    static final Details NONE = new Details(0, 0, null, null, null, null, null);
  }

  private final Shape shape;
  private final int width;
  private final boolean unsigned;
  private final Details details;
  private final Type twin;

  private Type(Kind kind, boolean nullable, Shape shape, int width, Details details) {
    this(kind, nullable, shape, width, details, null);
  }

  // Both nullabilities are made together, so that switching between them allocates nothing.
  private Type(
      Kind kind, boolean nullable, Shape shape, int width, Details details, @Nullable Type twin) {
    super(
        kind,
        nullable,
        details.size,
        details.scale,
        details.unit,
        details.text,
        details.fields,
        details.element);
    this.shape = shape;
    this.width = width;
    this.unsigned = kind == Kind.U8 || kind == Kind.U16 || kind == Kind.U32 || kind == Kind.U64;
    this.details = details;
    this.twin =
        twin != null
            ? twin
            : kind == Kind.NULL ? this : new Type(kind, !nullable, shape, width, details, this);
  }

  public static Type of(DataType type) {
    return (Type) requireNonNull(type);
  }

  private static Type plain(Kind kind, Shape shape, int width) {
    return new Type(kind, false, shape, width, Details.NONE);
  }

  /// The integer type of 1, 2, 4 or 8 bytes.
  public static Type integer(int width, boolean signed) {
    return switch (width) {
      case 1 -> signed ? I8 : U8;
      case 2 -> signed ? I16 : U16;
      case 4 -> signed ? I32 : U32;
      case 8 -> signed ? I64 : U64;
      default -> throw new IllegalArgumentException("no integer has " + width + " bytes");
    };
  }

  /// Held in 8 bytes up to 18 digits, 16 bytes up to 38, and 32 bytes beyond.
  public static Type decimal(int precision, int scale) {
    require(
        precision >= 1
            && precision <= MAX_PRECISION
            && scale <= precision
            && scale >= Byte.MIN_VALUE,
        "a decimal has 1 to 76 digits and a scale from -128 to that number");
    int width = precision <= 18 ? 8 : precision <= 38 ? 16 : 32;
    return new Type(
        Kind.DECIMAL,
        false,
        Shape.FIXED,
        width,
        new Details(precision, scale, null, null, null, null, null));
  }

  public static Type date(TimeUnit unit) {
    require(
        unit == TimeUnit.DAYS || unit == TimeUnit.MILLISECONDS,
        "a date counts days or milliseconds");
    return temporal(Kind.DATE, unit == TimeUnit.DAYS ? 4 : 8, unit, null);
  }

  public static Type time(TimeUnit unit) {
    require(unit.compareTo(TimeUnit.SECONDS) <= 0, "a time counts seconds or a finer unit");
    return temporal(Kind.TIME, unit.compareTo(TimeUnit.MILLISECONDS) >= 0 ? 4 : 8, unit, null);
  }

  public static Type timestamp(TimeUnit unit, @Nullable String zone) {
    require(unit.compareTo(TimeUnit.SECONDS) <= 0, "a timestamp counts seconds or a finer unit");
    require(zone == null || !zone.isEmpty(), "a time zone needs a name");
    return temporal(Kind.TIMESTAMP, 8, unit, zone);
  }

  private static Type temporal(Kind kind, int width, TimeUnit unit, @Nullable String zone) {
    return new Type(
        kind, false, Shape.FIXED, width, new Details(0, 0, unit, zone, null, null, null));
  }

  public static Type struct(Fields fields) {
    return new Type(
        Kind.STRUCT,
        false,
        Shape.STRUCT,
        0,
        new Details(0, 0, null, null, requireNonNull(fields), null, null));
  }

  public static Type list(Type element) {
    return new Type(
        Kind.LIST,
        false,
        Shape.LIST,
        0,
        new Details(0, 0, null, null, null, requireNonNull(element), null));
  }

  public static Type fixedSizeList(Type element, int size) {
    require(size >= 0, "a list cannot have a negative size");
    return new Type(
        Kind.FIXED_SIZE_LIST,
        false,
        Shape.FIXED_LIST,
        0,
        new Details(size, 0, null, null, null, requireNonNull(element), null));
  }

  /// Held as a list of entries, each a struct of a `key` and a `value`.
  public static Type map(Type key, Type value) {
    require(!key.isNullable(), "the keys of a map cannot be null");
    Type entry = struct(new Fields(List.of("key", "value"), List.of(key, value)));
    return new Type(
        Kind.MAP, false, Shape.LIST, 0, new Details(0, 0, null, null, null, entry, null));
  }

  /// A type that behaves as the extension's storage, and remembers the extension.
  public static Type opaque(Extension extension) {
    Type storage = extension.storage();
    Details d = storage.details;
    return new Type(
        storage.kind(),
        storage.isNullable(),
        storage.shape,
        storage.width,
        new Details(d.size, d.scale, d.unit, d.text, d.fields, d.element, extension));
  }

  /// A placeholder for a type that cannot be read, with the words that describe it.
  public static Type unsupported(String description) {
    return new Type(
        Kind.UNSUPPORTED,
        true,
        Shape.NULLS,
        0,
        new Details(0, 0, null, description, null, null, null));
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw new IllegalArgumentException(rule);
    }
  }

  @Override
  public Type nullable() {
    return withNullability(true);
  }

  public Type withNullability(boolean nullable) {
    return nullable == isNullable() ? this : twin;
  }

  public Shape shape() {
    return shape;
  }

  /// Bytes for each row of a vector of fixed-width values or views; 0 for other shapes.
  public int width() {
    return width;
  }

  public boolean isUnsigned() {
    return unsigned;
  }

  /// Whether this is one of u8 to i64.
  public boolean isInteger() {
    return kind().compareTo(Kind.U8) >= 0 && kind().compareTo(Kind.I64) <= 0;
  }

  public boolean isFloat() {
    return kind() == Kind.F16 || kind() == Kind.F32 || kind() == Kind.F64;
  }

  public boolean isTemporal() {
    return details.unit != null;
  }

  /// Whether each value is an integer of at most 8 bytes: integers, temporal types, short decimals.
  public boolean isIntegerBacked() {
    return shape == Shape.FIXED && width <= 8 && !isFloat();
  }

  public @Nullable Extension extension() {
    return details.extension;
  }

  /// The type that a file stores an extension's values as, or null if this is no extension.
  public @Nullable Type storage() {
    Type storage =
        details.extension != null
            ? details.extension.storage()
            : isTemporal()
                ? integer(width, true)
                : kind() == Kind.UUID ? fixedSizeList(U8, 16) : null;
    return storage == null ? null : storage.withNullability(isNullable());
  }

  @Override
  public Fields fields() {
    return Fields.of(super.fields());
  }

  @Override
  public Type element() {
    return of(super.element());
  }

  /// The type of a struct's field when it is read alone: nullable if the struct is.
  public Type fieldAsSeen(int index) {
    Type field = fields().type(index);
    return isNullable() ? field.nullable() : field;
  }

  /// The types of a vector's children: a struct's fields, or a list's element.
  public List<Type> childTypes() {
    return switch (shape()) {
      case STRUCT -> fields().types();
      case LIST, FIXED_LIST -> List.of(element());
      default -> List.of();
    };
  }
}
