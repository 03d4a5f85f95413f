package dev.eddy.testkit.convert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Eddy;
import dev.eddy.TableWriter;
import dev.eddy.data.Schema;
import dev.eddy.error.EddyException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Reads damaged copies of a file, which must give rows or a short error that names the file.
public final class Damage {
  /// Opens an input, and copies it to the writer that `writers` gives for its schema.
  public interface Reading {
    void copy(Path file, Function<Schema, TableWriter> writers, DoubleConsumer progress);
  }

  private Damage() {}

  /// Returns how many of the copies were refused.
  public static int refusals(Path original, Stream<byte[]> copies, Reading reading)
      throws IOException {
    Path file = original.resolveSibling("damaged-" + original.getFileName());
    int refused = 0;
    try (Eddy eddy = Eddy.builder().simd(false).ioUring(false).build()) {
      for (byte[] bytes : copies.toList()) {
        Files.write(file, bytes);
        List<TableWriter> writers = new ArrayList<>();
        try {
          reading.copy(
              file,
              schema -> {
                writers.add(eddy.write(file.resolveSibling("never.vortex"), schema).open());
                return writers.getLast();
              },
              _ -> {});
        } catch (EddyException e) {
          assertThat(e.getMessage())
              .contains(file.toString())
              .doesNotContain("\n", "Exception")
              .hasSizeLessThan(file.toString().length() + 300);
          refused++;
        }
        writers.forEach(TableWriter::close);
      }
    }
    assertThat(openFiles()).doesNotContain(file.toRealPath().toString());
    return refused;
  }

  public static Stream<byte[]> truncations(Path file, int step) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    return IntStream.iterate(0, size -> size < bytes.length, size -> size + step)
        .mapToObj(size -> Arrays.copyOf(bytes, size));
  }

  /// Copies with one bit flipped, in every `step`th byte.
  public static Stream<byte[]> flips(Path file, int step) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    Random random = new Random(1);
    return IntStream.iterate(0, at -> at < bytes.length, at -> at + step)
        .mapToObj(at -> {
          byte[] copy = bytes.clone();
          copy[at] ^= (byte) (1 << random.nextInt(8));
          return copy;
        });
  }

  /// Empty where the system does not list them.
  private static List<String> openFiles() throws IOException {
    List<String> files = new ArrayList<>();
    for (File link :
        Objects.requireNonNullElse(new File("/proc/self/fd").listFiles(), new File[0])) {
      files.add(link.getCanonicalPath());
    }
    return files;
  }
}
