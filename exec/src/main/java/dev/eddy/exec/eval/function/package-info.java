/// Expression nodes for scalar functions.
package dev.eddy.exec.eval.function;
