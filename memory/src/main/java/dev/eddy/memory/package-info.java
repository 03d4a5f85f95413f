/// The off-heap pool and its accounts, and the views that read its bytes: spans, masks and row
/// lists.
package dev.eddy.memory;
