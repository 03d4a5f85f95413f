/// Reads rows from a table: cuts them into splits, prunes, filters and projects them.
package dev.eddy.exec.scan;
