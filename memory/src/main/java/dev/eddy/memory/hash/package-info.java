/// The engine's hash functions, and its off-heap hash tables of longs and of byte strings.
///
/// Grouping, indexes, the writer's dictionaries and `IN` lists all use them.
package dev.eddy.memory.hash;
