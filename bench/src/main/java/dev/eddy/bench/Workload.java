package dev.eddy.bench;

/// Something that engines are timed on. Its `toString` is its name on the command line.
public interface Workload {}
