/// Reports an engine, its queries and its live tables to Micrometer.
package dev.eddy.micrometer;
