/// Reads the Arrow schemas and pandas metadata that Arrow and Parquet files carry, and maps them to
/// Eddy's types.
package dev.eddy.arrowschema;
