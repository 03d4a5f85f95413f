/// Reads and writes Vortex's scalars: the single values in constants and statistics.
package dev.eddy.encodings.scalar;
