/// Checks a whole file: its checksums, every value, and every statistic against the data.
package dev.eddy.io.verify;
