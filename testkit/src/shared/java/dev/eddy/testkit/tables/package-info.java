/// Builds small files and folders of them, and turns results into plain values.
package dev.eddy.testkit.tables;
