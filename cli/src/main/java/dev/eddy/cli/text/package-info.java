/// Prints rows as a grid, as CSV or as JSON Lines.
package dev.eddy.cli.text;
