/// The SQL lexer, the parser, and the syntax tree that they build.
package dev.eddy.plan.syntax;
