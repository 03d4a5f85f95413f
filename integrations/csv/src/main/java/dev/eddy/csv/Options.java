package dev.eddy.csv;

import dev.eddy.csv.CsvInput.Option;
import dev.eddy.csv.cell.Cell;
import dev.eddy.csv.cell.DateFieldOrder;
import dev.eddy.data.DataType;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// What the caller asked for. Null stands for "find it from the file".
///
/// @param requiredColumns those of `types` that some file must have
/// @param skippedLines ascending
record Options(
    Map<String, DataType> types,
    List<String> requiredColumns,
    String[] nullTexts,
    long[] skippedLines,
    @Nullable Character separator,
    @Nullable Boolean quotes,
    @Nullable Boolean backslashEscapes,
    Charset encoding,
    @Nullable Character decimalMark,
    @Nullable DateFieldOrder dateOrder,
    @Nullable Long headerLine,
    boolean rowNames,
    boolean padShortRows,
    boolean keepEmptyRows,
    BiFunction<Option, String, String> spelling) {

  boolean skips(long line) {
    return Arrays.binarySearch(skippedLines, line) >= 0;
  }

  boolean isNullText(Cell cell) {
    for (String text : nullTexts) {
      if (cell.is(text)) {
        return true;
      }
    }
    return false;
  }

  /// An option with a value, as the caller's user would give it.
  String spell(Option option, Object value) {
    return spelling.apply(option, value.toString());
  }

  static String asMethodCall(Option option, String value) {
    return switch (option) {
      case TYPE -> "type(\"" + value.replaceFirst("=(?=[^=]*$)", "\", \"") + "\")";
      case NULL_TEXT -> "nullText(\"" + value + "\")";
      case SEPARATOR -> "separator('" + value + "')";
      case QUOTES -> "quotes(" + value + ")";
      case ENCODING -> "encoding(Charset.forName(\"" + value + "\"))";
      case DECIMAL_MARK -> "decimalMark('" + value + "')";
      case DATE_ORDER -> "dateOrder(" + value.toUpperCase(Locale.ROOT) + ")";
      case HEADER_LINE -> "headerLine(" + value + ")";
      case SKIP_LINE -> "skipLine(" + value + ")";
      case PAD_SHORT_ROWS -> "padShortRows(" + value + ")";
      case BACKSLASH_ESCAPES -> "backslashEscapes(" + value + ")";
      case ROW_NAMES -> "rowNames(" + value + ")";
      case KEEP_EMPTY_ROWS -> "keepEmptyRows(" + value + ")";
    };
  }
}
