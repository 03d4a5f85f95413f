/// The contract that every encoding implements, the parser of a segment's tree of arrays, and the
/// parts that encodings share, such as validity and patches.
package dev.eddy.encodings.array;
