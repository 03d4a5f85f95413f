package dev.eddy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/// One command, run in this process, and what the user would have seen.
record Run(int status, String out, String err) {
  static Run piped(Object... args) {
    return onScreen(0, args);
  }

  static Run onScreen(int columns, Object... args) {
    return into(new ByteArrayOutputStream(), columns, args);
  }

  static Run reading(byte[] input, Object... args) {
    return run(new ByteArrayInputStream(input), new ByteArrayOutputStream(), 0, args);
  }

  static Run into(OutputStream out, int columns, Object... args) {
    return run(InputStream.nullInputStream(), out, columns, args);
  }

  private static Run run(InputStream in, OutputStream out, int columns, Object... args) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    PrintStream messages = new PrintStream(err, true, UTF_8);
    Terminal terminal = new Terminal(in, out, messages, columns, columns, new Cancellation());
    int status =
        Main.run(terminal, Arrays.stream(args).map(String::valueOf).toArray(String[]::new));
    String text = out instanceof ByteArrayOutputStream bytes ? bytes.toString(UTF_8) : "";
    return new Run(status, text, err.toString(UTF_8));
  }

  /// Copies out a file of made-up data, which the Rust reference or PyArrow wrote.
  static Path fixture(String name, Path folder) throws IOException {
    try (InputStream in = Run.class.getResourceAsStream(name)) {
      return Files.write(folder.resolve(name), in.readAllBytes());
    }
  }

  String succeeded() {
    assertThat(status).as(err).isZero();
    return out;
  }

  /// Checks for a short message alone, and returns it.
  String failedWith(int expectedStatus) {
    assertThat(status).as(err).isEqualTo(expectedStatus);
    assertThat(out).isEmpty();
    assertThat(err).startsWith("eddy: ").doesNotContain("Exception", "\tat ", "internal error");
    assertThat(err.lines().count()).isLessThan(6);
    return err;
  }
}
