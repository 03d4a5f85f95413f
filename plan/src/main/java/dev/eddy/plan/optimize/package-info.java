/// Rewrites a logical plan into one that gives the same rows with less work.
package dev.eddy.plan.optimize;
