/// Expression nodes for CAST and TRY_CAST.
package dev.eddy.exec.eval.cast;
