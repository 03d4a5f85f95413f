/// Values or whole buffers in zstd frames. It needs the optional aircompressor library.
package dev.eddy.encodings.zstd;
