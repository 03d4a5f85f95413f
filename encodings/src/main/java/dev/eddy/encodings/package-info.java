/// The registry of array encodings, which maps an id in a file to the class that reads it.
package dev.eddy.encodings;
