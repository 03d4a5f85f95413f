/// Filters that a scan sends down its columns, and bounds that are found as a query runs.
package dev.eddy.exec.scan.filter;
