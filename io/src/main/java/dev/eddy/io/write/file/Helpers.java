package dev.eddy.io.write.file;

import java.util.function.Predicate;

/// The threads that may compress a writer's chunks beside its own.
///
/// @param count the most that may work for one writer at once
/// @param submit has a task run some time, on any thread; or answers false, and never runs it
public record Helpers(int count, Predicate<Runnable> submit) {}
