/// Functions that search, cut and build text.
package dev.eddy.exec.eval.text;
