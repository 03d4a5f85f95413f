/// SQL's order of values, and the sorting and top-N of rows held off-heap.
///
/// [dev.eddy.exec.sort.SortSink] is the entry point. `RowSorter` copies rows to blocks, has
/// `BlockSort` turn each into a run, and has `RunMerge` merge the runs. `SortedRows` adds the
/// limit. All state is paged, and all work is done in bounded steps.
package dev.eddy.exec.sort;
