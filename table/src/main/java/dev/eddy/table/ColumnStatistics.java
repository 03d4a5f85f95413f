package dev.eddy.table;

/// What a planner may go by for one column. None of it is exact.
///
/// @param rows those of its table
/// @param distinct at least 1
/// @param min a number, or for a date or a time its seconds; NaN if it is not known, as may `max`
///   be
public record ColumnStatistics(double rows, double distinct, double min, double max) {}
