/// Rows by key, beside key-value stores.
package dev.eddy.bench.keys;
