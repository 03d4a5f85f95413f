/// Off-heap arrays, byte strings and columns that grow a page at a time.
///
/// They hold state that grows with the rows. None needs a large contiguous buffer, and none copies
/// more than one page when it grows.
package dev.eddy.memory.paged;
