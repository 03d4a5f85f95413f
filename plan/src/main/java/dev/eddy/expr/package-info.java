/// SQL expressions built in code.
package dev.eddy.expr;
