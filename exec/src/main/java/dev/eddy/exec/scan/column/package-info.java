/// Nodes that read, test and judge one column, in a table or in one layout of a file.
package dev.eddy.exec.scan.column;
