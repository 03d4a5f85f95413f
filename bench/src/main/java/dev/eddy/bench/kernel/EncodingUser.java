package dev.eddy.bench.kernel;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/// Stands in for a service with all kinds of files: it reads the compatibility suite's, so that the
/// JIT's profiles of shared code show every encoding.
final class EncodingUser {
  private static final int SCANS = 200;

  private EncodingUser() {}

  static void run() {
    Path folder = Path.of(System.getProperty("eddy.bench.encodings"));
    try (Eddy eddy = Eddy.builder().cacheLimit(0).build();
        DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.vortex")) {
      for (Path file : files) {
        scan(eddy, file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void scan(Eddy eddy, Path file) {
    try (Table table = eddy.open(file);
        Query query = table.select().prepare();
        Cursor cursor = query.cursor()) {
      long rows = 0;
      for (int i = 0; i < SCANS; i++) {
        for (cursor.execute(); cursor.next(); ) {
          rows += cursor.batch().rowCount();
        }
      }
      if (rows != SCANS * table.rowCount()) {
        throw new IllegalStateException("a scan of " + file + " lost rows");
      }
    }
  }
}
