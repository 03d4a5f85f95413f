package dev.eddy.spark;

import dev.eddy.error.CorruptFileException;
import java.io.FileNotFoundException;
import java.io.Serializable;
import org.apache.spark.SparkException;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.immutable.Map;

/// Applies `ignoreCorruptFiles` and `ignoreMissingFiles`. Spark's own handling counts nearly any
/// exception as corruption, and so would drop rows for a timeout or a lack of memory.
record SkipPolicy(boolean corrupt, boolean missing) implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(SkipPolicy.class);

  static SkipPolicy of(Map<String, String> options) {
    FileSourceOptions parsed = new FileSourceOptions(options);
    return new SkipPolicy(parsed.ignoreCorruptFiles(), parsed.ignoreMissingFiles());
  }

  boolean maySkip() {
    return corrupt || missing;
  }

  /// Returns if the rest of the file is to be skipped. Otherwise it throws what Spark will not
  /// swallow.
  void skipOrThrow(ListedFile file, Throwable failure) {
    Throwable cause = failure instanceof Exception e ? file.diagnose(e) : failure;
    boolean isMissing = cause instanceof FileNotFoundException;
    if (isMissing ? missing : corrupt && cause instanceof CorruptFileException) {
      LOG.warn("Skipped the rest of {}", file.path(), cause);
      return;
    }
    // A SparkException is checked, and is not an IOException.
    throw Scala.rethrow(
        corrupt && !isMissing ? new SparkException(cause.toString(), cause) : cause);
  }
}
