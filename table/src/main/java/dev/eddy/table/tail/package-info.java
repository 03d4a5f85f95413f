/// The rows of a live table that are not yet in a file. One thread appends to a chunk while others
/// read the rows that have been published.
package dev.eddy.table.tail;
