package dev.eddy.spark;

import org.apache.spark.package$;
import org.apache.spark.util.VersionUtils;
import org.jspecify.annotations.Nullable;

/// The JDK and the Spark that this source needs.
///
/// Spark loads [EddyFileFormat] and [EddyExtensions] whichever format a job uses. So those two and
/// this class are compiled for Java 17, and touch no other class of Eddy's until they have asked
/// here.
final class Requirements {
  static final @Nullable String UNMET =
      unmet(Runtime.version().feature(), package$.MODULE$.SPARK_VERSION());

  private Requirements() {}

  /// Says what is lacking, or returns null.
  static @Nullable String unmet(int jdk, String spark) {
    int major = VersionUtils.majorVersion(spark);
    boolean recent = major > 4 || (major == 4 && VersionUtils.minorVersion(spark) >= 2);
    return jdk >= 25 && recent
        ? null
        : "format(\"eddy\") needs JDK 25 or later and Spark 4.2 or later, on the driver and the"
            + " executors. This is Spark %s on JDK %d".formatted(spark, jdk);
  }

  static void check() {
    if (UNMET != null) {
      throw new UnsupportedOperationException(UNMET);
    }
  }
}
