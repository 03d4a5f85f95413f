/// A pool that runs out of memory on demand.
package dev.eddy.testkit.memory;
