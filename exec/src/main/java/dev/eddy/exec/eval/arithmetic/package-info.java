/// Expression nodes for arithmetic and comparisons, and the results of exact sums.
package dev.eddy.exec.eval.arithmetic;
