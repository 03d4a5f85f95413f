import org.jspecify.annotations.NullMarked;

/// Byte sources, the segment cache, and the footer and layouts of a Vortex file.
@NullMarked
module dev.eddy.io {
  requires transitive dev.eddy.encodings;
  requires transitive dev.eddy.memory;
  requires static org.jspecify;

  exports dev.eddy.io;
  exports dev.eddy.io.cache to
      dev.eddy,
      dev.eddy.cli,
      dev.eddy.table;
  exports dev.eddy.io.file to
      dev.eddy,
      dev.eddy.cli,
      dev.eddy.plan,
      dev.eddy.table;
  exports dev.eddy.io.index to
      dev.eddy,
      dev.eddy.cli,
      dev.eddy.plan,
      dev.eddy.table;
  exports dev.eddy.io.layout to
      dev.eddy,
      dev.eddy.cli,
      dev.eddy.plan,
      dev.eddy.table;
  exports dev.eddy.io.source to
      dev.eddy,
      dev.eddy.chronicle,
      dev.eddy.cli,
      dev.eddy.http,
      dev.eddy.jdbc,
      dev.eddy.s3,
      dev.eddy.table;
  exports dev.eddy.io.spill to
      dev.eddy;
  exports dev.eddy.io.verify to
      dev.eddy.cli;
  exports dev.eddy.io.write to
      dev.eddy;
  exports dev.eddy.io.write.file to
      dev.eddy,
      dev.eddy.table;
  exports dev.eddy.io.write.sink to
      dev.eddy,
      dev.eddy.cli,
      dev.eddy.s3;
  exports dev.eddy.io.write.stage to
      dev.eddy;
  exports dev.eddy.io.store to
      dev.eddy,
      dev.eddy.cli,
      dev.eddy.s3,
      dev.eddy.table;
}
