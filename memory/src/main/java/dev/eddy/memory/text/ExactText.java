package dev.eddy.memory.text;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.time.TemporalParser;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads one value of a type from text. Unlike a cast, it rounds only floats, and drops nothing. It
/// allocates, so it is for opening a table and not for running a query.
public final class ExactText {
  private static final String DATE = "[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}";
  private static final String TIME = "[0-9]{1,2}:[0-9]{2}(:[0-9]{2}(\\.[0-9]{1,9})?)?";
  private static final Pattern TIME_OF_DAY = Pattern.compile(TIME);
  private static final Pattern WALL_CLOCK = Pattern.compile(DATE + "([ T]" + TIME + ")?");
  private static final Pattern INSTANT =
      Pattern.compile(DATE + "[ T]" + TIME + "(Z|[+-][0-9]{2}(:?[0-9]{2})?)");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]{1,3})?");

  private ExactText() {}

  public static boolean canRead(Type type) {
    return switch (type.kind()) {
      case NULL, STRUCT, LIST, FIXED_SIZE_LIST, MAP, VARIANT, UNSUPPORTED -> false;
      default -> true;
    };
  }

  /// A vector of one row in `scratch`, or null if the text is no value of the type.
  public static @Nullable Vector read(String text, Type type, Scratch scratch) {
    if (!canRead(type)) {
      return null;
    }
    Vector one =
        type.kind() == Kind.BOOL
            ? scratch.vector(type, 1).setBits(scratch.mask(1))
            : scratch.fixed(type, 1);
    if (FixedPoint.isExact(type)) {
      BigDecimal number = exact(text, type);
      return number != null && store(number, one) ? one : null;
    }
    if (type.isFloat()) {
      boolean finite = NUMBER.matcher(text).matches();
      double value = finite ? Double.parseDouble(text) : ValueText.nonFinite(text);
      return Double.isFinite(value) == finite && Doubles.store(value, one, 0) ? one : null;
    }
    byte[] value = type.kind() == Kind.UUID ? uuid(text) : text.getBytes(StandardCharsets.UTF_8);
    if (value == null) {
      return null;
    }
    Span bytes = scratch.allocate(value.length);
    bytes.copyFrom(0, value, 0, value.length);
    Views.set(one.data(), 0, bytes, 0, 0, value.length);
    return one.addBuffer(bytes);
  }

  private static byte @Nullable [] uuid(String text) {
    return ValueText.isUuid(text)
        ? ByteBuffer.allocate(16)
            .putLong(ValueText.uuidHalf(text, 0))
            .putLong(ValueText.uuidHalf(text, 1))
            .array()
        : null;
  }

  /// The number that the text stands for; for a temporal type, in seconds.
  private static @Nullable BigDecimal exact(String text, Type type) {
    if (type.kind() == Kind.BOOL) {
      return BigDecimal.valueOf(ValueText.bool(text));
    }
    if (type.isTemporal()) {
      return seconds(text.replaceFirst("^([0-9]{4})([0-9]{2})([0-9]{2})$", "$1-$2-$3"), type);
    }
    return NUMBER.matcher(text).matches() ? new BigDecimal(text) : null;
  }

  private static @Nullable BigDecimal seconds(String text, Type type) {
    boolean isTime = type.kind() == Kind.TIME;
    String zone = type.kind() == Kind.TIMESTAMP ? type.zone() : null;
    boolean hasOffset = zone != null && INSTANT.matcher(text).matches();
    TemporalParser time = new TemporalParser();
    if (!(hasOffset || (isTime ? TIME_OF_DAY : WALL_CLOCK).matcher(text).matches())
        || !time.read(text, isTime ? type : Type.timestamp(TimeUnit.NANOSECONDS, zone))) {
      return null;
    }
    long seconds = time.seconds();
    if (type.kind() == Kind.DATE && (seconds % FixedPoint.DAY != 0 || time.nanos() != 0)) {
      return null;
    }
    if (zone != null && !hasOffset) {
      List<ZoneOffset> offsets = offsetsAt(seconds, zone);
      if (offsets.size() != 1) {
        return null;
      }
      seconds -= offsets.getFirst().getTotalSeconds();
    }
    return BigDecimal.valueOf(seconds).add(BigDecimal.valueOf(time.nanos(), 9));
  }

  /// There are none, or two, where a change of clocks skips or repeats that time.
  private static List<ZoneOffset> offsetsAt(long wallSeconds, String zone) {
    try {
      LocalDateTime wall = LocalDateTime.ofEpochSecond(wallSeconds, 0, ZoneOffset.UTC);
      return ZoneId.of(zone).getRules().getValidOffsets(wall);
    } catch (DateTimeException e) {
      return List.of();
    }
  }

  private static boolean store(BigDecimal number, Vector one) {
    FixedPoint domain = new FixedPoint(one.type());
    BigDecimal stored = number.scaleByPowerOfTen(domain.scale).stripTrailingZeros();
    if (stored.scale() > 0 || stored.precision() - stored.scale() > Type.MAX_PRECISION) {
      return false;
    }
    BigInteger steps = stored.toBigInteger().divide(BigInteger.valueOf(domain.step));
    return domain.store(new MutableInteger(steps), one, 0);
  }
}
