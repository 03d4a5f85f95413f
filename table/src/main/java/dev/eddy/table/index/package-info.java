/// Indexes from keys to row numbers.
package dev.eddy.table.index;
