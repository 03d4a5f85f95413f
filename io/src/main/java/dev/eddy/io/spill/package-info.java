/// Temporary files for state that does not fit in memory, read and written without blocking.
package dev.eddy.io.spill;
