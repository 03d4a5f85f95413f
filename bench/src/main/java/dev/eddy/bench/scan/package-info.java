/// The same scans in each engine.
package dev.eddy.bench.scan;
