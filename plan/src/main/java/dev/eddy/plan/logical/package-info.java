/// The logical plan: a tree of relations whose columns have ids, and the optimizer that rewrites
/// it.
package dev.eddy.plan.logical;
