import org.jspecify.annotations.NullMarked;

/// The off-heap pool, bit masks, data types, vectors, batches and errors.
@NullMarked
module dev.eddy.memory {
  requires static jdk.incubator.vector;
  requires static jdk.management;
  requires static org.jspecify;

  exports dev.eddy.data;
  exports dev.eddy.error;
  exports dev.eddy.memory to
      dev.eddy,
      dev.eddy.arrow,
      dev.eddy.cli,
      dev.eddy.csv,
      dev.eddy.encodings,
      dev.eddy.io,
      dev.eddy.parquet,
      dev.eddy.plan,
      dev.eddy.table;
  exports dev.eddy.memory.batch to
      dev.eddy,
      dev.eddy.arrow,
      dev.eddy.io,
      dev.eddy.jdbc;
  exports dev.eddy.memory.compute to
      dev.eddy,
      dev.eddy.encodings,
      dev.eddy.io,
      dev.eddy.plan,
      dev.eddy.table;
  exports dev.eddy.memory.kernel to
      dev.eddy,
      dev.eddy.encodings,
      dev.eddy.io,
      dev.eddy.table;
  exports dev.eddy.memory.number to
      dev.eddy,
      dev.eddy.csv,
      dev.eddy.encodings,
      dev.eddy.plan,
      dev.eddy.table;
  exports dev.eddy.memory.text to
      dev.eddy,
      dev.eddy.cli,
      dev.eddy.csv,
      dev.eddy.encodings,
      dev.eddy.io,
      dev.eddy.jdbc,
      dev.eddy.plan,
      dev.eddy.table;
  exports dev.eddy.memory.time to
      dev.eddy,
      dev.eddy.csv,
      dev.eddy.encodings,
      dev.eddy.jdbc,
      dev.eddy.plan;
  exports dev.eddy.memory.hash to
      dev.eddy,
      dev.eddy.encodings,
      dev.eddy.table;
  exports dev.eddy.memory.paged to
      dev.eddy,
      dev.eddy.io,
      dev.eddy.table;
  exports dev.eddy.memory.type to
      dev.eddy,
      dev.eddy.arrow,
      dev.eddy.cli,
      dev.eddy.csv,
      dev.eddy.encodings,
      dev.eddy.io,
      dev.eddy.parquet,
      dev.eddy.plan,
      dev.eddy.table;
  exports dev.eddy.memory.vector to
      dev.eddy,
      dev.eddy.arrow,
      dev.eddy.encodings,
      dev.eddy.io,
      dev.eddy.plan,
      dev.eddy.table;
  exports dev.eddy.memory.print to
      dev.eddy.cli,
      dev.eddy.jdbc;
}
