/// Builds the predicates that run on encoded data, from the constants of a condition.
package dev.eddy.exec.eval.predicate;
