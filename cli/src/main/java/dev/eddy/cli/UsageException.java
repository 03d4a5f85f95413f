package dev.eddy.cli;

/// The arguments make no sense together, whatever the files hold.
final class UsageException extends RuntimeException {
  UsageException(String message) {
    super(message);
  }
}
