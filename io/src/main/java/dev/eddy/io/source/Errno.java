package dev.eddy.io.source;

/// Linux's error numbers, which x86-64 and AArch64 share.
final class Errno {
  static final int EPERM = 1;
  static final int EINTR = 4;
  static final int EIO = 5;
  static final int EAGAIN = 11;
  static final int ENOMEM = 12;
  static final int EACCES = 13;
  static final int EBUSY = 16;
  static final int EMFILE = 24;
  static final int ENOSYS = 38;
  static final int ESTALE = 116;
  static final int ECANCELED = 125;

  private Errno() {}

  /// Whether the same request may well succeed if made again.
  static boolean isTransient(int errno) {
    return errno == EINTR || errno == EAGAIN || errno == EBUSY || errno == ECANCELED;
  }

  static String describe(int errno) {
    return switch (errno) {
      case EPERM -> "operation not permitted (EPERM)";
      case EIO -> "input/output error (EIO)";
      case ENOMEM -> "out of kernel or locked memory (ENOMEM)";
      case EACCES -> "permission denied (EACCES)";
      case EMFILE -> "too many open files (EMFILE)";
      case ENOSYS -> "not supported by this kernel (ENOSYS)";
      case ESTALE -> "stale file handle (ESTALE)";
      default -> "system error " + errno;
    };
  }
}
