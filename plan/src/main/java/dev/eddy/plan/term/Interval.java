package dev.eddy.plan.term;

import dev.eddy.error.BadQueryException;
import dev.eddy.memory.text.Sql;
import java.math.BigDecimal;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A length of time. Months are kept apart, since they vary.
public record Interval(int months, int days, long micros) {
  public static final Interval ZERO = new Interval(0, 0, 0);

  private static final Pattern PIECE =
      Pattern.compile(
          "\\s*+(-?)(?:(\\d{1,18}+):([0-5]\\d)(?::([0-5]\\d(?:\\.\\d{1,6}+)?))?|(\\d{1,18}+(?:\\.\\d{1,9}+)?)\\s*+([a-zA-Z]++))\\s*+");

  /// Reads amounts with their units, as in `1 day 12 hours`, and times, as in `01:30:00`.
  public static Interval parse(String text) {
    Matcher piece = PIECE.matcher(text);
    Interval sum = ZERO;
    try {
      do {
        if (!piece.lookingAt()) {
          throw invalid(text);
        }
        String sign = piece.group(1);
        if (piece.group(2) != null) {
          sum =
              sum.plus(sign + piece.group(2), DatePart.HOUR)
                  .plus(sign + piece.group(3), DatePart.MINUTE);
          sum = piece.group(4) == null ? sum : sum.plus(sign + piece.group(4), DatePart.SECOND);
        } else {
          DatePart unit = DatePart.named(piece.group(6));
          if (unit == null || !unit.isUnit()) {
            throw invalid(text);
          }
          sum = sum.plus(sign + piece.group(5), unit);
        }
        piece.region(piece.end(), text.length());
      } while (piece.regionStart() < text.length());
    } catch (ArithmeticException e) {
      throw new BadQueryException(
          "the interval "
              + Sql.brief(Sql.text(text))
              + " is too long, or has part of a month, of a day or of a microsecond",
          e);
    }
    return sum;
  }

  /// The microseconds by which intervals compare, where a month has 30 days.
  public BigDecimal nominalMicros() {
    return BigDecimal.valueOf(30L * months + days)
        .multiply(BigDecimal.valueOf(TimeUnit.DAYS.toMicros(1)))
        .add(BigDecimal.valueOf(micros));
  }

  private static BadQueryException invalid(String text) {
    return new BadQueryException(
        Sql.brief(Sql.text(text)) + " is not a valid interval, such as '1 day 12 hours'");
  }

  private Interval plus(String amount, DatePart unit) {
    BigDecimal count = new BigDecimal(amount);
    Interval one = unit.length();
    return new Interval(
        Math.toIntExact(plus(months, count, one.months)),
        Math.toIntExact(plus(days, count, one.days)),
        plus(micros, count, one.micros));
  }

  private static long plus(long sum, BigDecimal count, long unit) {
    return count.multiply(BigDecimal.valueOf(unit)).add(BigDecimal.valueOf(sum)).longValueExact();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(" ", "INTERVAL '", "'");
    long minute = DatePart.MINUTE.length().micros();
    add(text, BigDecimal.valueOf(months / 12), "year");
    add(text, BigDecimal.valueOf(months % 12), "month");
    add(text, BigDecimal.valueOf(days), "day");
    add(text, BigDecimal.valueOf(micros / minute / 60), "hour");
    add(text, BigDecimal.valueOf(micros / minute % 60), "minute");
    add(text, BigDecimal.valueOf(micros % minute, 6).stripTrailingZeros(), "second");
    return text.setEmptyValue("INTERVAL '0 days'").toString();
  }

  private static void add(StringJoiner text, BigDecimal amount, String unit) {
    if (amount.signum() != 0) {
      text.add(
          amount.toPlainString()
              + " "
              + unit
              + (amount.abs().compareTo(BigDecimal.ONE) == 0 ? "" : "s"));
    }
  }
}
