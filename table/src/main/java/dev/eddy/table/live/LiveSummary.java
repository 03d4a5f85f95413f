package dev.eddy.table.live;

import java.util.List;

/// What a live table's folder held at one moment, for people to read.
///
/// @param position the caller's, or -1
/// @param rows those that a query would count
/// @param loggedRows the operations that are only in the log
/// @param endedRows for each of the manifest's parts, its rows that have been replaced or deleted
public record LiveSummary(
    Manifest manifest, long position, long rows, long loggedRows, List<Long> endedRows) {}
