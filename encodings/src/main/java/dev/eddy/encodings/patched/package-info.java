/// An array with some of its rows replaced by other values. Eddy only reads it.
package dev.eddy.encodings.patched;
