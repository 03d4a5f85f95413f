import org.jspecify.annotations.NullMarked;

/// The eddy command. It has no API.
@NullMarked
module dev.eddy.cli {
  requires dev.eddy;
  requires dev.eddy.arrow;
  requires dev.eddy.csv;
  requires dev.eddy.http;
  requires dev.eddy.parquet;
  requires dev.eddy.s3;
  requires dev.hardwood.core;
  requires info.picocli;
  requires java.logging;
  requires jdk.management;
  requires org.jline.reader;
  requires org.jline.terminal;
  requires static org.jspecify;

  opens dev.eddy.cli to
      info.picocli;
}
