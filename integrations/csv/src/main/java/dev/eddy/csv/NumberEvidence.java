package dev.eddy.csv;

import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.NumberText;
import dev.eddy.data.DataType;
import org.jspecify.annotations.Nullable;

/// What the numbers of one column of one file show, under each decimal mark.
final class NumberEvidence {
  /// What a type must hold.
  static final class Extent {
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

    void add(Extent other) {
      fractional |= other.fractional;
      negative |= other.negative;
      beyondSigned |= other.beyondSigned;
      beyondUnsigned |= other.beyondUnsigned;
      beyondDouble |= other.beyondDouble;
      nonFinite |= other.nonFinite;
      wholeDigits = Math.max(wholeDigits, other.wholeDigits);
      scale = Math.max(scale, other.scale);
    }

    /// The type that loses no digit, or null if only text will do.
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

  /// The fewest digits of a telephone or identity number that is written in threes.
  private static final int CODE_DIGITS = 9;

  private final Extent withPoint = new Extent();
  private final Extent withComma = new Extent();
  private long count;
  private long plainCount;
  private boolean identifiers;

  /// What the cells with thousands separators have in common, which codes do and amounts do not.
  private boolean allGroupsOfBytes = true;

  private boolean allOfOneLength = true;
  private int groupedDigits;

  /// The first cells that are numbers only if the decimal mark is a point, or only if it is a
  /// comma.
  @Nullable Sighting needsPoint;

  @Nullable Sighting needsComma;

  /// The first cell like "1.234" or "1,234", which is a different number under each.
  @Nullable Sighting open;

  /// The first cell like "192.168.100.200" or "555 123 456".
  @Nullable Sighting onlyGroups;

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
    if (number.isOnlyGroups()) {
      if (onlyGroups == null) {
        onlyGroups = Sighting.of(row, cell);
        groupedDigits = number.wholeDigits();
      }
      allGroupsOfBytes &= number.hasGroupsOfBytes();
      allOfOneLength &= number.wholeDigits() == groupedDigits;
    } else if (number.isFinite() && (number.grouping() != 0 || !number.isWrittenAsInteger())) {
      allGroupsOfBytes = allOfOneLength = false;
    }
    if (number.hasCurrency() && withCurrency == null) {
      withCurrency = Sighting.of(row, cell);
    }
  }

  long count() {
    return count;
  }

  /// Whether there is more than "(1)" and "NaN".
  boolean hasPlainNumber() {
    return plainCount > 0;
  }

  /// Whether some are written as "007" is, in a way that a number would lose.
  boolean hasIdentifiers() {
    return identifiers;
  }

  /// Whether these are identifiers, or only look like numbers with thousands separators.
  boolean areCodes() {
    return identifiers
        || (onlyGroups != null
            && (allGroupsOfBytes || (allOfOneLength && groupedDigits >= CODE_DIGITS)));
  }

  /// Whether these are integers with points or spaces in them, as few files write numbers.
  boolean areLooselyGroupedIntegers(char mark) {
    return extent(mark).looselyGrouped && !extent(mark).fractional;
  }

  Extent extent(char mark) {
    return mark == '.' ? withPoint : withComma;
  }
}
