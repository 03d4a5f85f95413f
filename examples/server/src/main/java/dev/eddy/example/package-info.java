/// An example server that answers lookups of features from a Vortex file, and a client for it.
package dev.eddy.example;
