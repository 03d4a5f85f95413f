package dev.eddy.fuzz.jazzer;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.eddy.TableWriter;
import dev.eddy.csv.CsvInput;
import dev.eddy.error.LimitReachedException;
import dev.eddy.testkit.model.Untrusted;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/// Any bytes as CSV: its dialect, header and types are inferred, and it is converted.
public final class CsvTarget {
  private static final Path FILE = temporaryFile();

  private CsvTarget() {}

  private static Path temporaryFile() {
    try {
      Path file = Files.createTempFile("fuzz", ".csv");
      file.toFile().deleteOnExit();
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Files.write(FILE, input);
    Untrusted.attempt(() -> {
      try (CsvInput csv = CsvInput.open(FILE);
          TableWriter writer =
              FileTarget.EDDY
                  .write(Channels.newChannel(OutputStream.nullOutputStream()), csv.schema())
                  .open()) {
        // What inference accepted must fit the types that it chose.
        assertThatCode(() -> csv.copyTo(writer, _ -> {}))
            .as("copying as %s", csv.schema())
            .doesNotThrowAnyExceptionExcept(LimitReachedException.class);
      }
    });
  }

  static Stream<byte[]> seeds() {
    List<String> texts =
        List.of(
            "id,name,price,ok\n1,\"a,\"\"b\"\"\n\",2.50,true\n2,é,-1e3,NO\n,,NaN,\n",
            "Report of 2024\n\nday;sum;share\r\n31.01.2024;1.234,5;12 %\r\n01.02.2024;(7,0);3 %\r\nTotal;;\r\n",
            "2024-01-31T13:45:00.123456789Z\t13:45\t007\n2024-02-29 01:02:03+02:00\t1:02:03 PM\t$1,000\n",
            "sep=|\na|b|a\n1/2/2024|18446744073709551616|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11\n13/2/24|NULL|N/A\n",
            "\"s\" \"x\"\n\"1\" \"a \\\"b\\\"\" 1.5\n\"2\" NA NA\n",
            "1\ta\\\tb\\\nc\t\\N\n2\t\"d\" e\\\\\t192.168.100.200\n",
            ",p,p\n,min,max\ntown,,\nOslo,1,2\n",
            "# a comment\nwhen,x\n\"Jan 5, 2024\",1\n5 March 2024,0x1F\n");
    return texts.stream()
        .flatMap(text ->
            Stream.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16, StandardCharsets.ISO_8859_1)
                .map(text::getBytes));
  }
}
