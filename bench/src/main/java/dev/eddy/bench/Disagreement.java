package dev.eddy.bench;

/// Two runs answered differently, so their times mean nothing.
public final class Disagreement extends RuntimeException {
  public Disagreement(String message) {
    super(message);
  }
}
