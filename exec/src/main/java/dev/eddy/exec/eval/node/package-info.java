/// The expression node that every operation extends, and the nodes for constants, logic and CASE.
package dev.eddy.exec.eval.node;
