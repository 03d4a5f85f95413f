/// OnPair, which stores strings as tokens from a dictionary, and the searches that run on those
/// tokens. Eddy only reads it.
package dev.eddy.encodings.onpair;
