/// FSST, which replaces common substrings by one-byte codes, and the searches that run on those
/// codes.
package dev.eddy.encodings.fsst;
