package dev.eddy.memory;

import java.lang.foreign.Arena;

/// Spans over native copies of test data, each exactly as long as its content.
public final class Spans {
  private Spans() {}

  public static Span of(byte[] bytes) {
    Span span = new Span().wrap(Arena.ofAuto().allocate(bytes.length), 0, bytes.length);
    span.copyFrom(0, bytes, 0, bytes.length);
    return span;
  }

  public static Span zeros(long bytes) {
    return of(new byte[(int) bytes]);
  }
}
