package dev.eddy.csv;

import dev.eddy.data.DataType;
import org.jspecify.annotations.Nullable;

/// What the numbers of one column show, under each decimal mark.
final class NumberEvidence {
  /// What a type must hold.
  private static final class Extent {
    boolean fractional;
    boolean negative;
    boolean beyondSigned;
    boolean beyondUnsigned;
    boolean beyondDouble;
    boolean nonFinite;
    boolean looselyGrouped;
    int wholeDigits;
    int scale;

    void add(NumberText number) {
      fractional |= !number.isWrittenAsInteger();
      negative |= number.isNegative();
      beyondSigned |= !number.fitsSigned();
      beyondUnsigned |= !number.fitsUnsigned();
      beyondDouble = beyondDouble || !number.survivesAsDouble();
      nonFinite |= !number.isFinite();
      looselyGrouped |= number.grouping() == ' ' || number.grouping() == '.';
      wholeDigits = Math.max(wholeDigits, number.wholeDigits());
      scale = Math.max(scale, number.scale());
    }

    @Nullable DataType type() {
      if (!fractional) {
        return !beyondSigned ? DataType.i64() : beyondUnsigned || negative ? null : DataType.u64();
      }
      if (!beyondDouble) {
        return DataType.f64();
      }
      int digits = wholeDigits + scale;
      return nonFinite || digits > 76
          ? null
          : DataType.decimal(digits <= 18 ? 18 : digits <= 38 ? 38 : 76, scale);
    }
  }

  private final Extent withPoint = new Extent();
  private final Extent withComma = new Extent();
  private long count;
  private long plainCount;
  private boolean identifiers;

  /// The first cells that are numbers only if the decimal mark is a point, or only if it is a
  /// comma.
  @Nullable Sighting needsPoint;

  @Nullable Sighting needsComma;

  /// The first cell like "1.234" or "1,234", which is a different number under each.
  @Nullable Sighting open;

  @Nullable Sighting withCurrency;
  boolean openWithComma;
  boolean openWithPoint;
  boolean hasDecimalComma;

  /// Returns whether a trimmed cell is a number.
  boolean add(Row row, Cell cell, NumberText number) {
    boolean point = number.parse(cell, '.');
    boolean comma = point && !number.isMarked() && number.grouping() != ',';
    if (point) {
      record(row, cell, number, withPoint);
    }
    if (comma) {
      withComma.add(number);
    } else if ((!point || needsPoint == null) && number.parse(cell, ',')) {
      record(row, cell, number, withComma);
      if (point) {
        open = open == null ? Sighting.of(row, cell) : open;
        openWithComma |= number.isMarked();
        openWithPoint |= !number.isMarked();
      } else {
        needsComma = needsComma == null ? Sighting.of(row, cell) : needsComma;
        hasDecimalComma |= number.isMarked();
      }
      comma = true;
    } else if (point && needsPoint == null) {
      needsPoint = Sighting.of(row, cell);
    }
    count += point || comma ? 1 : 0;
    return point || comma;
  }

  private void record(Row row, Cell cell, NumberText number, Extent extent) {
    extent.add(number);
    identifiers |= number.isIdentifier();
    plainCount += number.isFinite() && !number.isBracketed() ? 1 : 0;
    if (number.hasCurrency() && withCurrency == null) {
      withCurrency = Sighting.of(row, cell);
    }
  }

  long count() {
    return count;
  }

  /// Whether these are quantities, and not codes such as "007", or only "(1)" and "NaN".
  boolean areQuantities() {
    return plainCount > 0 && !identifiers;
  }

  /// Whether these may as well be telephone numbers or addresses: "555 123 456", "10.100.200.250".
  boolean areLooselyGroupedIntegers(char mark) {
    return extent(mark).looselyGrouped && !extent(mark).fractional;
  }

  /// The type that loses no digit, or null if only text will do.
  @Nullable DataType type(char mark) {
    return extent(mark).type();
  }

  private Extent extent(char mark) {
    return mark == '.' ? withPoint : withComma;
  }
}
