package dev.eddy.exec.live;

import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/// How one live table is run. None of it is stored.
///
/// @param logs whether commits go to a log
/// @param syncs whether each commit waits for the disk
/// @param retention null to keep every row
/// @param executor null for a thread of the table's own
/// @param sealBytes the size at which a tail is sealed, or 0 to follow the memory limit
/// @param ticks false for a simulation, which takes each step of the background work itself
public record LiveSettings(
    boolean logs,
    boolean syncs,
    @Nullable Duration retention,
    @Nullable Executor executor,
    InstantSource clock,
    long sealBytes,
    boolean ticks) {}
