/// Reads bytes from local files, by io_uring or reader threads, and from memory.
package dev.eddy.io.source;
