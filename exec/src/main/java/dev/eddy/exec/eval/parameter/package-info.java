/// The values bound to a cursor's parameters.
package dev.eddy.exec.eval.parameter;
