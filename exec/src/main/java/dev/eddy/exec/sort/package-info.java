/// SQL's order of values, and the sorting and top-N of rows held off-heap.
///
/// [dev.eddy.exec.sort.SortedRows] is the entry point. Its state is paged, and it works in bounded
/// steps.
package dev.eddy.exec.sort;
