/// One fill value for most rows, and patches for the rest.
package dev.eddy.encodings.sparse;
