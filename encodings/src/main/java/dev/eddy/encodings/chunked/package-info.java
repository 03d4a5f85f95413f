/// Several arrays of one type, end to end.
package dev.eddy.encodings.chunked;
