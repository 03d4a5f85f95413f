package dev.eddy.fuzz.compat;

import java.util.function.IntFunction;

/// A generated column, which is the truth that files are compared with.
///
/// A value is null, or by type: a Boolean; a Long for integers, dates and times (a BigInteger for
/// u64); a Double; a BigDecimal; a String for text, for a variant's JSON, and for the hex digits of
/// binary values and UUIDs; a List; or a Map for a struct.
///
/// @param type as Eddy prints it
/// @param since the first minor release of Vortex, of those tested, that can write the column
record SourceColumn(String name, String type, int since, IntFunction<Object> values) {
  static SourceColumn column(String name, String type, IntFunction<Object> values) {
    return new SourceColumn(name, type, 0, values);
  }

  /// The same column, with about one row in `period` null.
  SourceColumn withNulls(int period) {
    return new SourceColumn(
        name, type + "?", since, row -> below(period, row, name.hashCode()) == 0 ? null : at(row));
  }

  SourceColumn since(int minorRelease) {
    return new SourceColumn(name, type, minorRelease, values);
  }

  Object at(int row) {
    return values.apply(row);
  }

  /// Well-mixed bits. Committed files depend on them.
  static long noise(long row, long salt) {
    long bits = (row + 1) * 0x9E3779B97F4A7C15L + salt * 0xD1B54A32D192ED03L;
    bits = (bits ^ bits >>> 30) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ bits >>> 27) * 0x94D049BB133111EBL;
    return bits ^ bits >>> 31;
  }

  static long below(long bound, long row, long salt) {
    return Long.remainderUnsigned(noise(row, salt), bound);
  }
}
