/// The writer. Rows pass from `stage` to `file`, and their bytes to a `sink`. This package joins
/// the three, and shares the memory limit among an engine's writers.
package dev.eddy.io.write;
