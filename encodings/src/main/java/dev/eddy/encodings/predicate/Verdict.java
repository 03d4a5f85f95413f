package dev.eddy.encodings.predicate;

/// How many of a group of rows can pass a test.
public enum Verdict {
  NONE,
  /// Nothing is proved either way.
  SOME,
  ALL;

  /// The verdict on the opposite test, for rows that are not null.
  public Verdict negated() {
    return this == SOME ? SOME : this == NONE ? ALL : NONE;
  }
}
