/// Random tables and queries, and the plain evaluator that answers them a row at a time.
package dev.eddy.testkit.model;
