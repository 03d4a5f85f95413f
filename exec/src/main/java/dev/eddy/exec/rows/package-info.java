/// Copies users' bitmaps off-heap, and says which rows an execution may see.
package dev.eddy.exec.rows;
