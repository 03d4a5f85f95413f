/// Run-end encoding: a value for each run of equal rows, and the row at which the run ends.
package dev.eddy.encodings.runend;
