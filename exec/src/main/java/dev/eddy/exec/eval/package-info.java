/// Compiles terms into evaluators and predicates. It uses no other part of the executor.
package dev.eddy.exec.eval;
