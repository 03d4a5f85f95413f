/// The nodes of a scan's plan, which say how to get a column's values from a table or a layout.
package dev.eddy.plan.node;
