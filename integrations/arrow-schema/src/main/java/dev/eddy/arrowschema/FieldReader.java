package dev.eddy.arrowschema;

import static java.util.Objects.requireNonNullElse;

import dev.eddy.data.DataType;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Interval;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/// Reads the fields of one schema from their FlatBuffers tables.
final class FieldReader {
  private static final int MAX_NESTING = 60;
  private static final int MAX_DIGITS = 76;

  // Each in the order of Arrow's own enum.
  private static final List<TimeUnit> UNITS =
      List.of(TimeUnit.SECONDS, TimeUnit.MILLISECONDS, TimeUnit.MICROSECONDS, TimeUnit.NANOSECONDS);
  private static final List<Storage> FLOATS =
      List.of(
          new Storage.Fixed(2, DataType.f16()),
          new Storage.Fixed(4, DataType.f32()),
          new Storage.Fixed(8, DataType.f64()));
  private static final List<Integer> INTERVAL_WIDTHS = List.of(4, 8, 16);

  /// Damaged fields can share children, and so be far more than their bytes.
  private int fieldsLeft;

  FieldReader(int schemaBytes) {
    fieldsLeft = schemaBytes;
  }

  List<ArrowField> read(Schema schema) {
    List<ArrowField> fields = new ArrayList<>();
    for (int i = 0; i < schema.fieldsLength(); i++) {
      fields.add(read(schema.fields(i), "", 1));
    }
    return fields;
  }

  static Map<String, String> metadata(int count, IntFunction<KeyValue> pairs) {
    Map<String, String> metadata = new HashMap<>();
    for (int i = 0; i < count; i++) {
      KeyValue pair = pairs.apply(i);
      metadata.put(requireNonNullElse(pair.key(), ""), requireNonNullElse(pair.value(), ""));
    }
    return metadata;
  }

  private ArrowField read(Field field, String prefix, int depth) {
    if (depth > MAX_NESTING) {
      throw new LimitReachedException("columns are nested more than " + MAX_NESTING + " deep");
    }
    require(fieldsLeft-- > 0, "the schema has more fields than bytes");
    String name = requireNonNullElse(field.name(), "");
    String path = prefix + name;
    List<ArrowField> children = new ArrayList<>();
    for (int i = 0; i < field.childrenLength(); i++) {
      children.add(read(field.children(i), path + ".", depth + 1));
    }
    Storage storage = storage(field, path);
    require(suits(storage, children), "a field has the wrong children for its type");
    Map<String, String> metadata = metadata(field.customMetadataLength(), field::customMetadata);
    return new ArrowField(
        name,
        field.nullable(),
        Extensions.apply(storage, metadata, path),
        children,
        dictionary(field.dictionary()));
  }

  private static boolean suits(Storage storage, List<ArrowField> children) {
    return switch (storage) {
      case Storage.Structs _ -> true;
      case Storage.Lists _, Storage.ListViews _, Storage.FixedLists _ -> children.size() == 1;
      case Storage.Maps _ ->
          children.size() == 1
              && children.getFirst().storage() instanceof Storage.Structs
              && children.getFirst().children().size() == 2;
      case Storage.Runs _ ->
          children.size() == 2
              && children.getFirst().storage() instanceof Storage.Fixed ends
              && List.of(DataType.i16(), DataType.i32(), DataType.i64()).contains(ends.type());
      default -> children.isEmpty();
    };
  }

  private static ArrowField.@Nullable Dictionary dictionary(@Nullable DictionaryEncoding encoding) {
    if (encoding == null) {
      return null;
    }
    Int codes = encoding.indexType();
    return codes == null
        ? new ArrowField.Dictionary(encoding.id(), 4, true)
        : new ArrowField.Dictionary(
            encoding.id(), width(codes.bitWidth(), 8, 64), codes.isSigned());
  }

  private static Storage storage(Field field, String path) {
    return switch (field.typeType()) {
      case Type.Null -> new Storage.Nulls();
      case Type.Bool -> new Storage.Bits();
      case Type.Int -> integers((Int) field.type(new Int()));
      case Type.FloatingPoint ->
          FLOATS.get(((FloatingPoint) field.type(new FloatingPoint())).precision());
      case Type.Decimal -> decimals((Decimal) field.type(new Decimal()), path);
      case Type.Date ->
          ((Date) field.type(new Date())).unit() == DateUnit.DAY
              ? new Storage.Fixed(4, DataType.date())
              : new Storage.Counts(8, new Conversion.Date64());
      case Type.Time -> {
        Time time = (Time) field.type(new Time());
        yield new Storage.Fixed(
            width(time.bitWidth(), 32, 64), DataType.time(UNITS.get(time.unit())));
      }
      case Type.Timestamp -> timestamps((Timestamp) field.type(new Timestamp()));
      case Type.Duration ->
          new Storage.Counts(
              8,
              new Conversion.Duration(UNITS.get(((Duration) field.type(new Duration())).unit())));
      case Type.Interval ->
          new Storage.Intervals(
              INTERVAL_WIDTHS.get(((Interval) field.type(new Interval())).unit()));
      case Type.FixedSizeBinary -> {
        int width = ((FixedSizeBinary) field.type(new FixedSizeBinary())).byteWidth();
        require(width >= 0, "a field has a negative width");
        yield new Storage.Fixed(width, DataType.binary());
      }
      case Type.Utf8 -> new Storage.Bytes(4, DataType.utf8());
      case Type.LargeUtf8 -> new Storage.Bytes(8, DataType.utf8());
      case Type.Utf8View -> new Storage.ByteViews(DataType.utf8());
      case Type.Binary -> new Storage.Bytes(4, DataType.binary());
      case Type.LargeBinary -> new Storage.Bytes(8, DataType.binary());
      case Type.BinaryView -> new Storage.ByteViews(DataType.binary());
      case Type.Struct_ -> new Storage.Structs(null);
      case Type.List -> new Storage.Lists(4);
      case Type.LargeList -> new Storage.Lists(8);
      case Type.ListView -> new Storage.ListViews(4);
      case Type.LargeListView -> new Storage.ListViews(8);
      case Type.FixedSizeList ->
          new Storage.FixedLists(((FixedSizeList) field.type(new FixedSizeList())).listSize());
      case Type.Map -> new Storage.Maps();
      case Type.RunEndEncoded -> new Storage.Runs();
      case Type.Union -> throw refusal(path, "a union");
      default -> throw refusal(path, "of Arrow's type number " + field.typeType());
    };
  }

  private static Storage integers(Int type) {
    boolean signed = type.isSigned();
    return switch (width(type.bitWidth(), 8, 128)) {
      case 1 -> new Storage.Fixed(1, signed ? DataType.i8() : DataType.u8());
      case 2 -> new Storage.Fixed(2, signed ? DataType.i16() : DataType.u16());
      case 4 -> new Storage.Fixed(4, signed ? DataType.i32() : DataType.u32());
      case 8 -> new Storage.Fixed(8, signed ? DataType.i64() : DataType.u64());
      default -> new Storage.WideIntegers(signed);
    };
  }

  private static Storage decimals(Decimal type, String path) {
    // Arrow lets the scale exceed the precision.
    int digits = Math.max(type.precision(), type.scale());
    if (digits > MAX_DIGITS || type.scale() < Byte.MIN_VALUE) {
      throw refusal(path, "a decimal(%d,%d)".formatted(type.precision(), type.scale()));
    }
    return new Storage.Fixed(
        width(type.bitWidth(), 32, 256), DataType.decimal(digits, type.scale()));
  }

  private static Storage timestamps(Timestamp type) {
    TimeUnit unit = UNITS.get(type.unit());
    String zone = requireNonNullElse(type.timezone(), "");
    return new Storage.Fixed(
        8, zone.isEmpty() ? DataType.timestamp(unit) : DataType.timestamp(unit, zone));
  }

  private static int width(int bits, int least, int most) {
    require(
        bits >= least && bits <= most && Integer.bitCount(bits) == 1,
        "a field has a width that its type does not allow");
    return bits / Byte.SIZE;
  }

  private static void require(boolean condition, String fault) {
    if (!condition) {
      throw new IllegalArgumentException(fault);
    }
  }

  static UnsupportedException refusal(String path, String what) {
    return new UnsupportedException(
        "column \"%s\" is %s, which cannot be read".formatted(path, what));
  }
}
