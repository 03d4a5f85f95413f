package dev.eddy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.memory.print.Display;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/// Where a command's words go: results to `out`, and all else to `err`. Both take UTF-8.
///
/// @param outColumns the width of the screen that shows `out`, or 0 for a file or a pipe
/// @param errColumns the same for `err`
record Terminal(
    InputStream in,
    OutputStream out,
    PrintStream err,
    int outColumns,
    int errColumns,
    Cancellation cancellation) {
  static final int USUAL_COLUMNS = 80;

  /// With nothing to read.
  Terminal(OutputStream out, PrintStream err, int outColumns, int errColumns) {
    this(InputStream.nullInputStream(), out, err, outColumns, errColumns, new Cancellation());
  }

  /// This process's streams. Java cannot ask each whether it is a terminal, so the launcher tells.
  static Terminal ofProcess() {
    return new Terminal(
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
        columns("eddy.stdout.columns"),
        columns("eddy.stderr.columns"),
        new Cancellation());
  }

  /// Whether someone is there to type, and to read the answers.
  boolean isInteractive() {
    return outColumns > 0 && in == System.in && hasConsole();
  }

  @SuppressWarnings("SystemConsoleNull") // JDK 25 gives null again where there is no terminal.
  private static boolean hasConsole() {
    return System.console() != null;
  }

  private static int columns(String property) {
    Integer told = Integer.getInteger(property);
    return told != null ? told : hasConsole() ? USUAL_COLUMNS : 0;
  }

  /// Writes lines of a result that may quote a file.
  void print(String text) throws IOException {
    out.write((Display.lines(text.stripTrailing()) + "\n").getBytes(UTF_8));
  }

  /// Tells the user something that is not a result.
  void say(String text) {
    err.print(Display.lines(text) + "\n");
  }
}
