/// A decoder for Pcodec, which compresses numbers in pages.
package dev.eddy.encodings.pco;
