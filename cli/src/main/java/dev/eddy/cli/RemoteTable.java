package dev.eddy.cli;

import dev.eddy.Eddy;
import dev.eddy.Partitioning;
import dev.eddy.Table;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;

/// Vortex files at a URL, which are read in place.
///
/// @param version equal for as long as the files are the same
/// @param opener takes the rules for a table that is under a prefix
record RemoteTable(
    Object version, LongSupplier byteSize, BiFunction<Eddy, Partitioning, Table> opener) {}
