/// Moves files, parameters and results between Eddy and Chronicle Bytes.
package dev.eddy.chronicle;
