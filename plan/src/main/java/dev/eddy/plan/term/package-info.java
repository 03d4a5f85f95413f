/// Bound expressions: names are resolved and every node has a type.
package dev.eddy.plan.term;
