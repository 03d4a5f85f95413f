package dev.eddy.spark;

import dev.eddy.Eddy;
import dev.eddy.Table;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/// The one engine of a driver or an executor, which its tasks share, and the opening of files.
final class Storage {
  private static final String MEMORY_LIMIT = "spark.eddy.memoryLimit";

  /// Lives as long as the JVM. It caches no segments, since each table serves one split.
  private static @Nullable Eddy engine;

  private Storage() {}

  static synchronized Eddy engine() {
    if (engine == null) {
      long limit = SparkEnv.get().conf().getSizeAsBytes(MEMORY_LIMIT, "1g");
      engine = Eddy.builder().memoryLimit(limit).cacheLimit(0).build();
    }
    return engine;
  }

  static Table open(Path path, long size, Configuration hadoop) throws IOException {
    FileSystem system = path.getFileSystem(hadoop);
    if (!(system instanceof LocalFileSystem local && system.getScheme().equals("file"))) {
      return engine().open(HadoopSource.open(system, path, size));
    }
    // Hadoop would copy a local file through the heap.
    File file = local.pathToFile(path);
    if (!file.exists()) {
      throw new FileNotFoundException(path + " does not exist");
    }
    return engine().open(file.toPath());
  }
}
