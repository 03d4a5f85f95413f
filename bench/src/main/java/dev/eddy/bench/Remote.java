package dev.eddy.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.eddy.bench.checksum.Tally;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/// An engine in a process of its own, which shares this one's cores and times itself. It is sent a
/// line for each request, and answers with a line of its nanoseconds, rows and checksum.
public final class Remote implements AutoCloseable {
  private final Process process;
  private final Writer requests;
  private final BufferedReader answers;

  public Remote(List<String> command) throws IOException {
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    requests = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  public void ask(String request, Tally tally) throws IOException {
    requests.write(request + "\n");
    requests.flush();
    String answer = answers.readLine();
    if (answer == null) {
      throw new IOException("the engine's process ended with no answer to " + request);
    }
    String[] numbers = answer.split(" ");
    tally.setOwnNanos(Long.parseLong(numbers[0]));
    tally.addRows(Long.parseLong(numbers[1]));
    tally.addSum(0, Long.parseLong(numbers[2]));
  }

  @Override
  public void close() throws IOException {
    requests.close();
    process.onExit().join();
  }
}
