package dev.eddy.table.files;

import dev.eddy.error.UnsupportedException;
import dev.eddy.table.live.LiveFiles;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Chooses among the keys of an object store by the rules that [Listing] has for folders and globs.
/// Immutable.
public final class KeyPattern {
  private static final Pattern LOG =
      Pattern.compile(
          "((?:.*/)?)((?:_delta_log|\\.hoodie|%s)/.*|metadata/[^/]*\\.metadata\\.json)"
              .formatted(CommitLogs.SPARK_LOG));

  private final String prefix;

  /// The parts of the pattern after the prefix, and a matcher for each.
  private final List<String> parts;

  private final List<Predicate<String>> matchers;

  /// @param pattern a folder's key, with or without its last slash, or a glob
  /// @throws IllegalArgumentException if it is malformed
  public KeyPattern(String pattern) {
    List<String> all = List.of(pattern.isEmpty() ? new String[0] : pattern.split("/"));
    int fixed = (int) all.stream().takeWhile(part -> !Listing.hasWildcards(part)).count();
    prefix = all.stream().limit(fixed).map(part -> part + "/").collect(Collectors.joining());
    parts = all.subList(fixed, all.size());
    matchers = parts.stream().map(KeyPattern::matcherOf).toList();
  }

  private static Predicate<String> matcherOf(String part) {
    PathMatcher glob = FileSystems.getDefault().getPathMatcher("glob:" + part);
    return name -> glob.matches(Path.of(name));
  }

  /// What to list. Every key that it chooses starts with this.
  public String prefix() {
    return prefix;
  }

  /// The keys that a glob matches; and those below the folders that it stands for that are not
  /// hidden, and whose names are `wanted`.
  ///
  /// @param keys all that start with the prefix
  /// @param store what messages put before a key
  /// @throws UnsupportedException if a log, and not the listing, says which of them are the table
  public List<String> choose(Collection<String> keys, Predicate<String> wanted, String store) {
    List<String> chosen =
        keys.stream()
            .filter(key -> !key.endsWith("/"))
            .filter(key -> matches(List.of(key.substring(prefix.length()).split("/")), 0, wanted))
            .sorted()
            .toList();
    for (String key : keys) {
      if (key.equals(LiveFiles.MANIFEST) || key.endsWith("/" + LiveFiles.MANIFEST)) {
        refuseLive(key, store);
      } else {
        refuseLog(key, chosen, store);
      }
    }
    return chosen;
  }

  private boolean matches(List<String> names, int part, Predicate<String> wanted) {
    if (names.isEmpty()) {
      return part == parts.size();
    }
    String name = names.getFirst();
    List<String> rest = names.subList(1, names.size());
    boolean hidden = Listing.isHidden(name, !rest.isEmpty());
    if (part == parts.size()) {
      return !hidden && (rest.isEmpty() ? wanted.test(name) : matches(rest, part, wanted));
    }
    String pattern = parts.get(part);
    if (pattern.equals("**")) {
      boolean last = part == parts.size() - 1;
      return (!last && matches(names, part + 1, wanted))
          || (!hidden && (rest.isEmpty() ? last : matches(rest, part, wanted)));
    }
    return (!hidden || Listing.isHidden(pattern, false))
        && matchers.get(part).test(name)
        && matches(rest, part + 1, wanted);
  }

  private void refuseLive(String manifest, String store) {
    if (matches(List.of(manifest.substring(prefix.length()).split("/")), 0, _ -> true)) {
      throw new UnsupportedException(
          store
              + manifest
              + " belongs to a live table, which opens only from a local disk. Copy it there, or export it");
    }
  }

  private static void refuseLog(String key, List<String> chosen, String store) {
    Matcher log = LOG.matcher(key);
    if (!log.matches()) {
      return;
    }
    String folder = log.group(1);
    String marker = log.group(2);
    int at = Collections.binarySearch(chosen, folder);
    int first = at < 0 ? -at - 1 : at;

    if (first < chosen.size() && chosen.get(first).startsWith(folder)) {
      throw CommitLogs.refusal(
          store + folder,
          marker.startsWith("_delta")
              ? "a Delta Lake"
              : marker.startsWith(".")
                  ? "a Hudi"
                  : marker.startsWith("_") ? "a Spark stream's" : "an Iceberg");
    }
  }
}
