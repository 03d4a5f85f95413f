/// Integers that start at a base and change by a fixed step.
package dev.eddy.encodings.sequence;
