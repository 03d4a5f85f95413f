/// Integers as differences from their neighbours, in the FastLanes layout. Eddy only reads it.
package dev.eddy.encodings.delta;
