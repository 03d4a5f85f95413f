/// A read-only JDBC driver and data source.
package dev.eddy.jdbc;
