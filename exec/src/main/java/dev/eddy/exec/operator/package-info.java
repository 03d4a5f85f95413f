/// Operators and sinks that keep no rows.
package dev.eddy.exec.operator;
