package dev.eddy.csv;

import dev.eddy.error.EddyException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/// What the tests of CSV share: files from text, and tables as text.
abstract class CsvFixture {
  @TempDir Path folder;

  record Read(String schema, List<String> rows, List<String> notes) {}

  Path save(String name, byte[] bytes) {
    try {
      return Files.write(folder.resolve(name), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path save(String name, String text) {
    return save(name, text.getBytes(StandardCharsets.UTF_8));
  }

  CsvInput.Builder csv(String text) {
    return CsvInput.builder(List.of(save("t.csv", text)));
  }

  Read read(String text) {
    return read(csv(text));
  }

  /// Rows have single quotes for double ones, and notes leave out the folder.
  Read read(CsvInput.Builder options) {
    try (CsvInput input = options.open()) {
      return new Read(
          input.schema().toString().replace("?", ""),
          Tables.rows(input),
          input.notes().stream().map(this::withoutFolder).toList());
    }
  }

  /// The kind and message of the error.
  String refusal(CsvInput.Builder options) {
    try {
      throw new AssertionError("it was read as " + read(options));
    } catch (EddyException e) {
      return e.getClass().getSimpleName() + ": " + withoutFolder(e.getMessage());
    }
  }

  private String withoutFolder(String message) {
    return message.replace(folder + folder.getFileSystem().getSeparator(), "");
  }
}
