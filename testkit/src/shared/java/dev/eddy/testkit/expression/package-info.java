/// Random expressions, and a sheet of columns to evaluate them on.
package dev.eddy.testkit.expression;
