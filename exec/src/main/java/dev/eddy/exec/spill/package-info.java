/// Rows that an operator sets aside to read back in order: in memory while there is room, and then
/// in a file.
package dev.eddy.exec.spill;
