/// What a table keeps in memory on request: the segments of columns, and copies of rows.
package dev.eddy.table.pin;
