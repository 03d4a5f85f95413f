/// Small requests to each engine, and their latency.
package dev.eddy.bench.lookup;
