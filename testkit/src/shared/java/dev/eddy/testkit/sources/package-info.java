/// Byte sources whose reads a test controls.
package dev.eddy.testkit.sources;
