/// What the benchmarks share: their options, and racing warmed engines against each other.
package dev.eddy.bench;
