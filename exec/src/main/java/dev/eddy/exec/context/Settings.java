package dev.eddy.exec.context;

import dev.eddy.io.spill.SpillDirectory;
import dev.eddy.memory.kernel.Kernels;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/// How an engine's executions cut up and decode their work.
///
/// @param batchRows the most rows in a batch
/// @param splitRows the rows in each split, or 0 to follow the layout's chunks
/// @param denseThreshold the share of rows kept from which whole blocks are decoded, not single
///   rows
/// @param readAheadBytes later splits start no reads while an execution holds this many bytes
/// @param remoteScans how many scans of remote tables share the memory for reading further ahead
/// @param spillDirectory null if nothing may spill
/// @param operatorLimit the memory that a sort or an aggregate plans for: the engine's limit,
///   unless it is one of a writer's, or a test wants a few rows to spill
public record Settings(
    int batchRows,
    int splitRows,
    double denseThreshold,
    long readAheadBytes,
    AtomicInteger remoteScans,
    @Nullable SpillDirectory spillDirectory,
    long operatorLimit,
    Kernels.Mode kernels,
    Set<Mechanism> switchedOff) {
  public boolean uses(Mechanism mechanism) {
    return !switchedOff.contains(mechanism);
  }

  public Settings withOperatorLimit(long bytes) {
    return new Settings(
        batchRows,
        splitRows,
        denseThreshold,
        readAheadBytes,
        remoteScans,
        spillDirectory,
        bytes,
        kernels,
        switchedOff);
  }
}
