/// Vectors, which are decoded values in Arrow's layouts, and the scratch memory and builders that
/// hold them.
package dev.eddy.memory.vector;
