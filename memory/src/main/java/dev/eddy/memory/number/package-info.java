/// Exact integers of any size, fixed-point types, and floats of every width.
package dev.eddy.memory.number;
