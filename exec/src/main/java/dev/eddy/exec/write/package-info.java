/// Sorts and indexes the rows of a file as it is written.
package dev.eddy.exec.write;
