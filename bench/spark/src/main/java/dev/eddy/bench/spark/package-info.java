/// TPC-H in Spark, on Vortex and on Parquet.
package dev.eddy.bench.spark;
