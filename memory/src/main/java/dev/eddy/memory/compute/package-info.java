/// Operations on vectors of any type, such as take, flatten, compact and concatenate.
package dev.eddy.memory.compute;
