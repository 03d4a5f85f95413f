/// Plans a scan: once for the table, and then for each file that it reads, from that file's
/// layouts.
package dev.eddy.plan.scan;
