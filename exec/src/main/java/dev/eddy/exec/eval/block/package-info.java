/// Runs an operation on a few hundred rows at a time, in loops over heap arrays that C2 vectorises.
package dev.eddy.exec.eval.block;
