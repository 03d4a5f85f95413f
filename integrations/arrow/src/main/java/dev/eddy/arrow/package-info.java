/// Exchanges batches with Arrow Java and Arrow C streams, and reads and writes Arrow IPC files.
package dev.eddy.arrow;
