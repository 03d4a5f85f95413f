/// Reads files with the Rust reference.
package dev.eddy.testkit.reference;
