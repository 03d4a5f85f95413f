/// The API: engines, tables, queries, cursors and writers.
package dev.eddy;
