/// The versions of a table, and what each holds until its last execution ends.
package dev.eddy.table.snapshot;
