package dev.eddy.cli;

import java.io.IOException;

/// A command whose options picocli has filled in.
interface Action {
  /// Fails by throwing; [Main] words the message and picks the exit status.
  void run(Terminal terminal) throws IOException;
}
