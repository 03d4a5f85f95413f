/// Parses the text of one cell as a number, a date or another value.
package dev.eddy.csv.cell;
