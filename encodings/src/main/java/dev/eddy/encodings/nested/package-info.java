/// Structs, lists and fixed-size lists.
package dev.eddy.encodings.nested;
