/// Signed integers as unsigned ones that are small when the value is near zero.
package dev.eddy.encodings.zigzag;
