/// Generates the tables, and keeps them between runs.
package dev.eddy.bench.data;
