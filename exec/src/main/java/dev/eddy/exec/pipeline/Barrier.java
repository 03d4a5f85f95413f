package dev.eddy.exec.pipeline;

/// A stage that must take in all its rows before it gives any. It is the sink of the stages before
/// it, and then the source of those after.
interface Barrier extends Operator {
  /// Does a bounded part of the work that earlier rows left, and returns whether there was any. No
  /// row may be pushed until it returns false.
  default boolean catchUp() {
    return false;
  }

  /// Does a bounded amount of work towards the result, pushing at most one chunk. Never waits.
  Step emit();

  /// Forgets the execution, and gives all memory back. It can be used again.
  void release();
}
