package dev.eddy.exec.pipeline;

/// A source, an operator or a sink. It is built once for a cursor, and serves every execution. One
/// thread at a time.
///
/// Each call does about a millisecond of work at most. It never blocks and does no IO: it leaves
/// the reads that it needs with its context, and answers [Step#WAITING]. What it takes from scratch
/// memory lasts until the later stages are done with that call's output.
public interface Stage {
  /// Gets ready for an execution.
  default void start() {}

  /// Gives back what the execution held. It may be called again, or without [#start].
  default void stop() {}
}
