/// The compressor, which samples each chunk and chooses a cascade of encodings for it.
package dev.eddy.encodings.compress;
