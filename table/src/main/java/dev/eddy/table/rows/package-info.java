/// Off-heap sets of row numbers.
package dev.eddy.table.rows;
