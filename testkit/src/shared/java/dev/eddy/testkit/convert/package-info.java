/// Converts files of other formats, damages them, and compares them with what DuckDB reads.
package dev.eddy.testkit.convert;
