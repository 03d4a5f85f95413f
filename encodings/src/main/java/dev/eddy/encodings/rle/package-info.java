/// FastLanes run-length encoding: each row's index into the run values of its block. Eddy only
/// reads it.
package dev.eddy.encodings.rle;
