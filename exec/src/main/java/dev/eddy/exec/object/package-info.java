/// Rows as Java records, and values as Java objects. All of it allocates.
package dev.eddy.exec.object;
