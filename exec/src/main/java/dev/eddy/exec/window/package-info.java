/// Window functions, over rows that are sorted by their partition keys and order.
///
/// [dev.eddy.exec.window.WindowOperator] is the entry point. `RowQueue` holds the rows that some
/// function may still read. Each call has an `Evaluation`, which walks those rows once.
package dev.eddy.exec.window;
