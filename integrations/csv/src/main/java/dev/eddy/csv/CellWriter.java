package dev.eddy.csv;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.eddy.TableWriter;
import dev.eddy.csv.CsvInput.Option;
import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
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

/// Turns the cells of one column into values of its type. Borrows the writer and the parsers.
final class CellWriter {
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private final ColumnFormat format;
  private final Kind kind;
  private final @Nullable ZoneId zone;
  private final TableWriter writer;
  private final int index;
  private final Options options;
  private final NumberText number;
  private final DateText date;

  CellWriter(
      ColumnFormat format,
      TableWriter writer,
      int index,
      Options options,
      NumberText number,
      DateText date) {
    this.format = format;
    this.writer = writer;
    this.index = index;
    this.options = options;
    this.number = number;
    this.date = date;
    kind = format.type().kind();
    zone = TypeText.zoneOf(format.type());
  }

  void write(Row row, int source) {
    Cell cell = row.cell(source);
    if (options.isNull(cell)) {
      writer.setNull(index);
    } else if (kind == Kind.UTF8) {
      writer.setString(index, cell);
    } else if (options.isNull(cell.trim()) || (cell.length() == 0 && kind != Kind.BINARY)) {
      writer.setNull(index);
    } else if (!tryWrite(cell)) {
      if (!Words.isMissing(cell)) {
        throw refusal(Sighting.of(row, cell));
      }
      writer.setNull(index);
    }
  }

  private BadQueryException refusal(Sighting cell) {
    String asNull =
        cell.isShownWhole()
            ? ", read it as null with " + options.spell(Option.NULL_TEXT, cell.text())
            : "";
    return new BadQueryException(
        "%s is not a value of %s. Give the column another type%s, or leave the row out with %s."
            .formatted(
                cell.in(format.name()),
                format.type().toString().replace("?", ""),
                asNull,
                options.spell(Option.SKIP_LINE, cell.line())));
  }

  /// Returns false if the type cannot hold the cell.
  private boolean tryWrite(Cell cell) {
    try {
      return switch (kind) {
        case BOOL -> writeBoolean(cell);
        case DATE, TIME, TIMESTAMP -> date.parse(cell) && writeTemporal();
        case UUID -> writeUuid(cell);
        case BINARY -> {
          writer.setBytes(index, Base64.getDecoder().decode(cell.toString()));
          yield true;
        }
        default -> number.parse(cell, format.decimalMark()) && writeNumber();
      };
    } catch (IllegalArgumentException | ArithmeticException e) {
      // The writer checks ranges, and that no digit is lost.
      return false;
    }
  }

  private boolean writeBoolean(Cell cell) {
    boolean yes = Words.isYes(cell);
    if (!yes && !Words.isNo(cell)) {
      return false;
    }
    writer.setBoolean(index, yes);
    return true;
  }

  private boolean writeUuid(Cell cell) {
    if (!UUID_TEXT.matcher(cell).matches()) {
      return false;
    }
    UUID uuid = UUID.fromString(cell.toString());
    writer.setUuid(index, uuid.getMostSignificantBits(), uuid.getLeastSignificantBits());
    return true;
  }

  private boolean writeNumber() {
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

  private boolean writeTemporal() {
    if (kind == Kind.TIME) {
      if (!date.hasDate()) {
        writer.setTime(index, date.nanoOfDay(), NANOSECONDS);
      }
      return !date.hasDate();
    }
    long day = date.hasDate() ? date.epochDay(format.dateOrder()) : DateText.INVALID;
    if (day == DateText.INVALID || (date.offsetSeconds() != 0 && zone == null)) {
      return false;
    }
    if (kind == Kind.TIMESTAMP) {
      return writeTimestamp(day);
    }
    if (date.nanoOfDay() == 0) {
      writer.setDate(index, day);
    }
    return date.nanoOfDay() == 0;
  }

  private boolean writeTimestamp(long day) {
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
    TimeUnit unit = format.type().unit();
    long ticks = unit.convert(nanos, NANOSECONDS);
    if (unit.toNanos(ticks) != nanos) {
      return false;
    }
    long whole = Math.multiplyExact(seconds, unit.convert(1, SECONDS));
    writer.setTimestamp(index, Math.addExact(whole, ticks), unit);
    return true;
  }
}
