package dev.eddy.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Runs a class in a JVM of its own, by default with this one's class path.
public final class Jvm {
  private final List<String> shell = new ArrayList<>();
  private final List<String> flags = new ArrayList<>();
  private final List<String> program = new ArrayList<>();
  private String classPath = System.getProperty("java.class.path");

  private Jvm() {}

  public static Jvm running(Class<?> main, Object... arguments) {
    Jvm jvm = new Jvm();
    jvm.program.add(main.getName());
    Stream.of(arguments).map(String::valueOf).forEach(jvm.program::add);
    return jvm;
  }

  public Jvm with(String... more) {
    return with(List.of(more));
  }

  public Jvm with(List<String> more) {
    flags.addAll(more);
    return this;
  }

  public Jvm onClassPath(String path) {
    classPath = path;
    return this;
  }

  /// Keeps only some entries of the class path.
  public Jvm onClassPath(Predicate<String> kept) {
    return onClassPath(
        Stream.of(classPath.split(File.pathSeparator))
            .filter(kept)
            .collect(Collectors.joining(File.pathSeparator)));
  }

  /// Starts it from a shell that has run `setUp`, such as a `ulimit`.
  public Jvm after(String setUp) {
    shell.addAll(List.of("sh", "-c", setUp + " && exec \"$@\"", "sh"));
    return this;
  }

  /// Its errors go to its output.
  public ProcessBuilder builder() {
    List<String> command = new ArrayList<>(shell);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(List.of("-cp", classPath));
    command.addAll(program);
    return new ProcessBuilder(command).redirectErrorStream(true);
  }

  /// Waits for it, and returns what it printed. It must succeed.
  public String output() throws IOException, InterruptedException {
    Process process = builder().start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new AssertionError(program + " exited with " + process.exitValue() + ":\n" + output);
    }
    return output;
  }
}
