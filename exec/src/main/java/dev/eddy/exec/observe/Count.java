package dev.eddy.exec.observe;

/// What a [Meter] counts.
public enum Count {
  FINISHED,
  ABANDONED,
  CANCELLED,
  TIMED_OUT,
  FAILED,
  EXECUTION_NANOS,
  ROWS_RETURNED,
  CACHE_HITS,
  CACHE_MISSES,
  READS,
  BYTES_READ,
  EVICTIONS,
  BYTES_EVICTED
}
