package dev.eddy.csv.cell;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.eddy.TableWriter;
import dev.eddy.data.DataType;
import dev.eddy.data.DataType.Kind;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Turns cells into values of one type, exactly: only floats are rounded. Borrows the parsers.
public final class ValueWriter {
  static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Cell ZERO = Cell.of("0");
  private static final Cell ONE = Cell.of("1");

  private final DataType type;
  private final Kind kind;
  private final @Nullable ZoneId zone;
  private final char decimalMark;
  private final DateFieldOrder dateOrder;
  private final NumberText number;
  private final DateText date;

  public ValueWriter(
      DataType type, char decimalMark, DateFieldOrder dateOrder, NumberText number, DateText date) {
    this.type = type;
    this.decimalMark = decimalMark;
    this.dateOrder = dateOrder;
    this.number = number;
    this.date = date;
    kind = type.kind();
    zone = GivenType.zoneOf(type);
  }

  /// Sets a column of the writer's row, or returns false if the type cannot hold the cell. Outside
  /// text, a blank or a word such as `N/A` is null.
  public boolean write(Cell cell, TableWriter writer, int index) {
    if (kind == Kind.UTF8) {
      writer.setString(index, cell);
      return true;
    }
    if (tryWrite(cell.trim(), writer, index)) {
      return true;
    }
    boolean missing = cell.length() == 0 || Words.isMissing(cell);
    if (missing) {
      writer.setNull(index);
    }
    return missing;
  }

  private boolean tryWrite(Cell cell, TableWriter writer, int index) {
    try {
      return switch (kind) {
        case BOOL -> writeBoolean(cell, writer, index);
        case DATE, TIME, TIMESTAMP -> date.parse(cell) && writeTemporal(writer, index);
        case UUID -> writeUuid(cell, writer, index);
        case BINARY -> {
          writer.setBytes(index, Base64.getDecoder().decode(cell.toString()));
          yield true;
        }
        default -> parseNumber(cell) && writeNumber(writer, index);
      };
    } catch (IllegalArgumentException | ArithmeticException e) {
      // The writer checks ranges, and that no digit is lost.
      return false;
    }
  }

  private boolean parseNumber(Cell cell) {
    return number.parse(cell, decimalMark)
        || (Words.isTrueOrFalse(cell) && number.parse(Words.isYes(cell) ? ONE : ZERO, '.'));
  }

  private boolean writeBoolean(Cell cell, TableWriter writer, int index) {
    boolean yes = Words.isYes(cell);
    if (!yes && !Words.isNo(cell)) {
      // A data frame writes 1.0 and 0.0 in a column that has nulls.
      if (!number.parse(cell, decimalMark) || !number.isFinite()) {
        return false;
      }
      int value = number.toBigDecimal().intValueExact();
      if (value != 0 && value != 1) {
        return false;
      }
      yes = value == 1;
    }
    writer.setBoolean(index, yes);
    return true;
  }

  private static boolean writeUuid(Cell cell, TableWriter writer, int index) {
    if (!UUID_TEXT.matcher(cell).matches()) {
      return false;
    }
    UUID uuid = UUID.fromString(cell.toString());
    writer.setUuid(index, uuid.getMostSignificantBits(), uuid.getLeastSignificantBits());
    return true;
  }

  private boolean writeNumber(TableWriter writer, int index) {
    if (kind == Kind.F64 || kind == Kind.F32 || kind == Kind.F16) {
      double value = kind == Kind.F32 ? number.toFloat() : number.toDouble();
      if (number.isFinite() && !Double.isFinite(value)) {
        return false;
      }
      writer.setDouble(index, value);
    } else if (!number.isFinite()) {
      // As a data frame writes a missing integer.
      if (!Double.isNaN(number.toDouble())) {
        return false;
      }
      writer.setNull(index);
    } else if (kind == Kind.DECIMAL) {
      if (number.fitsSigned()) {
        writer.setDecimal(index, number.unscaled(), number.scale());
      } else {
        writer.setDecimal(index, number.toBigDecimal());
      }
    } else if (number.scale() == 0 && number.fitsSigned() && kind != Kind.U64) {
      writer.setLong(index, number.unscaled());
    } else {
      BigInteger value = number.toBigDecimal().toBigIntegerExact();
      if (kind == Kind.U64 && (value.signum() < 0 || value.bitLength() > Long.SIZE)) {
        return false;
      }
      writer.setLong(index, kind == Kind.U64 ? value.longValue() : value.longValueExact());
    }
    return true;
  }

  private boolean writeTemporal(TableWriter writer, int index) {
    if (kind == Kind.TIME) {
      if (!date.hasDate()) {
        writer.setTime(index, date.nanoOfDay(), NANOSECONDS);
      }
      return !date.hasDate();
    }
    long day = date.hasDate() ? date.epochDay(dateOrder) : DateText.INVALID;
    if (day == DateText.INVALID || (date.offsetSeconds() != 0 && zone == null)) {
      return false;
    }
    if (kind == Kind.TIMESTAMP) {
      return writeTimestamp(day, writer, index);
    }
    if (date.nanoOfDay() == 0) {
      writer.setDate(index, day);
    }
    return date.nanoOfDay() == 0;
  }

  private boolean writeTimestamp(long day, TableWriter writer, int index) {
    long seconds = TimeUnit.DAYS.toSeconds(day) + NANOSECONDS.toSeconds(date.nanoOfDay());
    long nanos = date.nanoOfDay() % SECONDS.toNanos(1);
    if (zone == null || date.hasOffset()) {
      seconds -= date.offsetSeconds();
    } else {
      // When the clocks change, a local time may be two instants or none.
      List<ZoneOffset> offsets =
          zone.getRules().getValidOffsets(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC));
      if (offsets.size() != 1) {
        return false;
      }
      seconds -= offsets.getFirst().getTotalSeconds();
    }
    TimeUnit unit = type.unit();
    long ticks = unit.convert(nanos, NANOSECONDS);
    if (unit.toNanos(ticks) != nanos) {
      return false;
    }
    // The start of the earliest second is out of range, so count back from its end.
    long perSecond = unit.convert(1, SECONDS);
    int carry = seconds < 0 ? 1 : 0;
    long whole = Math.multiplyExact(seconds + carry, perSecond);
    writer.setTimestamp(index, Math.addExact(whole, ticks - carry * perSecond), unit);
    return true;
  }
}
