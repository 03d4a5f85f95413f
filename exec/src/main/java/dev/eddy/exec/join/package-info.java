/// Joins: the table of build rows, the operator that probes it, the filters that it gives scans,
/// and what happens when it does not fit in memory.
package dev.eddy.exec.join;
