/// Tests of single values, such as ranges, sets and LIKE, in forms that an encoding can rewrite for
/// its children.
package dev.eddy.encodings.predicate;
