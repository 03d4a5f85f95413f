/// Checks a caller's rows, which come as single values, batches or Arrow buffers, and turns them
/// into columns. It knows nothing of files.
package dev.eddy.io.write.stage;
