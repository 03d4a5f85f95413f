package dev.eddy.plan.node;

/// What a plan may know of a table of many files. The executor opens them.
public interface FileSet {
  int fileCount();

  /// Whether any file holds values of this top-level column, as against folders alone.
  boolean isStored(int column);
}
