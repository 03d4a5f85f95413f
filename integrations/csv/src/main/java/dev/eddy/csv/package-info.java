/// Reads CSV and TSV files into Eddy, inferring their dialect, header and types.
package dev.eddy.csv;
