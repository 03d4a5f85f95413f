/// Snapshots: which parts a table has at one moment, with its deleted rows and its indexes.
package dev.eddy.table;
