package dev.eddy.exec.pipeline;

import dev.eddy.memory.batch.Chunk;

/// Passes on the first rows, up to a number.
final class Limit implements Operator {
  private final long limit;
  private final Operator next;
  private long remaining;

  Limit(long limit, Operator next) {
    this.limit = limit;
    this.next = next;
  }

  void start() {
    remaining = limit;
  }

  boolean isReached() {
    return remaining == 0;
  }

  @Override
  public void push(Chunk chunk) {
    chunk.truncate((int) Math.min(remaining, Integer.MAX_VALUE));
    remaining -= chunk.rowCount();
    next.push(chunk);
  }
}
