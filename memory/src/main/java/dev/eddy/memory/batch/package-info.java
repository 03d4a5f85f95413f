/// Chunks, which are vectors of equal length, and the views that show a chunk as the API's `Batch`.
package dev.eddy.memory.batch;
