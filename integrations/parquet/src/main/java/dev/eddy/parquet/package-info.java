/// Reads Parquet files into Eddy.
package dev.eddy.parquet;
