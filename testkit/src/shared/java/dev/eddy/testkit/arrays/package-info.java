/// Builds encoded arrays from plain values, with no help from the encoders.
package dev.eddy.testkit.arrays;
