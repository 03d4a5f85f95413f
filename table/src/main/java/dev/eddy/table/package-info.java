/// The parts that a table has, the columns that they make together, and their statistics.
package dev.eddy.table;
