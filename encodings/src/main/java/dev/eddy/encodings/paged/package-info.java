/// What zstd and Pcodec arrays share: values in pages, each of which is decompressed whole.
package dev.eddy.encodings.paged;
