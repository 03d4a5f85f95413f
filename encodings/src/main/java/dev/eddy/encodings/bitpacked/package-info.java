/// Integers packed to a few bits each, in the FastLanes layout.
package dev.eddy.encodings.bitpacked;
