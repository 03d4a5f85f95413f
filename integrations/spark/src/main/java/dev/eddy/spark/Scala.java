package dev.eddy.spark;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/// What calling Scala from Java takes.
final class Scala {
  private Scala() {}

  static <T> List<T> list(scala.collection.Seq<T> items) {
    return List.copyOf(CollectionConverters.asJava(items));
  }

  static <T> Seq<T> seq(List<T> items) {
    return CollectionConverters.asScala(items).toList();
  }

  static scala.collection.immutable.Map<String, String> map(CaseInsensitiveStringMap options) {
    Map<String, String> asGiven = options.asCaseSensitiveMap();
    return scala.collection.immutable.Map.from(CollectionConverters.asScala(asGiven));
  }

  static CaseInsensitiveStringMap options(scala.collection.immutable.Map<String, String> options) {
    return new CaseInsensitiveStringMap(CollectionConverters.asJava(options));
  }

  /// Spark catches checked exceptions from methods that declare none.
  @SuppressWarnings("unchecked")
  static <T extends Throwable> RuntimeException rethrow(Throwable failure) throws T {
    throw (T) failure;
  }
}
