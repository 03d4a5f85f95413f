package dev.eddy.csv;

/// The order of day, month and year in a date of numbers alone, such as `01/02/24`.
///
/// A date that starts with a year of four digits is always read as year, month, day.
public enum DateOrder {
  DMY,
  MDY,
  YMD
}
