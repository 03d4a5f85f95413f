package dev.eddy.csv.cell;

/// The order of day, month and year in a date of numbers alone. The public `DateOrder` names one.
public enum DateFieldOrder {
  DMY,
  MDY,
  YMD
}
