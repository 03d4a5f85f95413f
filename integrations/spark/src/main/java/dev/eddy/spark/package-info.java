/// The Spark data source `eddy`. Use it by that name: no class here is API, and the public ones are
/// so only because Spark makes them by reflection.
@NullMarked
package dev.eddy.spark;

import org.jspecify.annotations.NullMarked;
