/// Finds the files of a table, and the columns that they and their folders give it.
package dev.eddy.table.files;
