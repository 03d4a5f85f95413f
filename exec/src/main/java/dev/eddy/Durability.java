package dev.eddy;

/// What a commit to a [LiveTable] survives once it has returned. After any crash the table holds
/// some prefix of its commits, each of them whole.
public enum Durability {
  /// The log is on the disk, so the commit survives a power cut.
  SYNCED,

  /// The system has the log, so the commit survives the death of the process. It is synced within a
  /// second.
  WRITTEN,

  /// There is no log. The commit survives a clean close, or once it has been sealed. After a crash,
  /// replay your own source from [LiveTable#position].
  NONE
}
