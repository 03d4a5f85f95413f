/// The parts that hold rows, and the registry through which tables share their files.
package dev.eddy.table.part;
