package dev.eddy.bench.lookup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/// Gives a thread a core that the JVM's other threads stay off, the JIT's among them. It needs
/// Linux and `taskset`.
final class OwnCore {
  private static final String ALLOWED = "Cpus_allowed_list:";
  private static final Path THIS_THREAD = Path.of("/proc/thread-self");

  private OwnCore() {}

  /// Takes the last core that the calling thread may use. Threads that it starts later share it.
  static void take() throws IOException, InterruptedException {
    List<String> cores = allowedCores();
    if (cores.size() < 2) {
      throw new IllegalArgumentException("a core for the client alone needs two cores");
    }
    String others = String.join(",", cores.subList(0, cores.size() - 1));
    String thread = THIS_THREAD.toRealPath().getFileName().toString();
    taskset("-acp", others, Long.toString(ProcessHandle.current().pid()));
    taskset("-cp", cores.getLast(), thread);
  }

  /// Reads a list such as `0-3,8`.
  private static List<String> allowedCores() throws IOException {
    return Files.readAllLines(THIS_THREAD.resolve("status")).stream()
        .filter(line -> line.startsWith(ALLOWED))
        .flatMap(line -> List.of(line.substring(ALLOWED.length()).strip().split(",")).stream())
        .map(range -> List.of(range.split("-")))
        .flatMapToInt(ends ->
            IntStream.rangeClosed(
                Integer.parseInt(ends.getFirst()), Integer.parseInt(ends.getLast())))
        .mapToObj(Integer::toString)
        .toList();
  }

  private static void taskset(String options, String cores, String id)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder("taskset", options, cores, id)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    if (process.waitFor() != 0) {
      throw new IOException("taskset could not move " + id + " to cores " + cores);
    }
  }
}
