package dev.eddy.jdbc;

import static java.util.Objects.requireNonNull;

import dev.eddy.Eddy;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The properties of a connection that describe its engine. Others, such as `user`, are ignored.
record EngineOptions(Map<String, String> given) {
  static final SortedMap<String, String> DESCRIPTIONS =
      Collections.unmodifiableSortedMap(
          new TreeMap<>(
              Map.of(
                  "memoryLimit", "The most bytes of off-heap memory. The default is 1 GiB",
                  "cacheLimit", "The most bytes to cache. The default is half the memory limit",
                  "parallelism", "The most threads for one statement. The default is 1",
                  "spillDirectory",
                      "Where large sorts, groups and joins go on. By default they fail")));

  static EngineOptions of(@Nullable Properties properties) throws SQLException {
    Map<String, String> given = new TreeMap<>();
    for (String name : properties == null ? Set.<String>of() : DESCRIPTIONS.keySet()) {
      // Pools put numbers in too, which getProperty would not see.
      Object value = requireNonNull(properties).getOrDefault(name, properties.getProperty(name));
      if (value != null) {
        given.put(name, value.toString().strip());
        try {
          apply(Eddy.builder(), name, value.toString().strip());
        } catch (IllegalArgumentException e) {
          String reason =
              e instanceof NumberFormatException ? "it takes a whole number" : e.getMessage();
          throw SqlErrors.cannotConnect("%s cannot be %s: %s".formatted(name, value, reason), e);
        }
      }
    }
    return new EngineOptions(given);
  }

  private static void apply(Eddy.Builder builder, String name, String value) {
    switch (name) {
      case "memoryLimit" -> builder.memoryLimit(Long.parseLong(value));
      case "cacheLimit" -> builder.cacheLimit(Long.parseLong(value));
      case "parallelism" -> builder.parallelism(Integer.parseInt(value));
      default -> builder.spillDirectory(Path.of(value));
    }
  }

  Eddy build() {
    Eddy.Builder builder = Eddy.builder();
    given.forEach((name, value) -> apply(builder, name, value));
    return builder.build();
  }

  /// Whether an engine with those options has all that these ask for.
  boolean isMetBy(EngineOptions other) {
    return other.given.entrySet().containsAll(given.entrySet());
  }
}
