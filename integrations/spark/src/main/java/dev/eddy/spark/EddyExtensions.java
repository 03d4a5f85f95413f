package dev.eddy.spark;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/// Adds Eddy's rules to each session. Spark finds it on the class path, with no configuration. It
/// must load on Java 17: see [Requirements].
public final class EddyExtensions implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    if (Requirements.UNMET == null) {
      PushdownRule.addTo(extensions);
      OverwriteCheck.addTo(extensions);
    }
    return BoxedUnit.UNIT;
  }
}
