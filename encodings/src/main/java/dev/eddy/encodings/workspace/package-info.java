/// One thread's state for decoding, and the frames and pages that have been decompressed from a
/// segment.
package dev.eddy.encodings.workspace;
