/// Arrays of variants, which are read as JSON text.
package dev.eddy.encodings.variant;
