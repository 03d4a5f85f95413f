package dev.eddy.testkit.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.eddy.Cursor;
import dev.eddy.Query;
import dev.eddy.Select;
import dev.eddy.Table;
import dev.eddy.data.Batch;
import dev.eddy.testkit.tables.NormalForm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/// One query of the conformance corpus, and its expected answer.
public record CorpusCase(
    String name,
    Path file,
    List<String> select,
    String where,
    long begin,
    long end,
    long count,
    String sha256) {
  public static Path folder() {
    Path folder = Path.of(System.getProperty("eddy.corpus"));
    assertThat(folder).as("the corpus; EDDY_CORPUS names its folder").isDirectory();
    return folder;
  }

  public static List<CorpusCase> all() {
    List<CorpusCase> cases = new ArrayList<>();
    ObjectMapper json = new ObjectMapper();
    try {
      for (String line : Files.readString(folder().resolve("cases.jsonl")).split("\n")) {
        JsonNode node = json.readTree(line);
        JsonNode rows = node.get("rows");
        cases.add(
            new CorpusCase(
                node.get("name").asText(),
                folder().resolve(node.get("file").asText()),
                node.get("select").valueStream().map(JsonNode::asText).toList(),
                node.get("where").textValue(),
                rows.isNull() ? 0 : rows.get(0).asLong(),
                rows.isNull() ? Long.MAX_VALUE : rows.get(1).asLong(),
                node.get("count").asLong(),
                node.get("sha256").asText()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    assertThat(cases).isNotEmpty();
    return cases;
  }

  public Query prepare(Table table) {
    Select query = table.select(select.toArray(String[]::new));
    return (where == null ? query : query.where(where)).prepare();
  }

  /// Executes `cursor`, and compares what it yields with the expected answer.
  public void verify(Cursor cursor) {
    MessageDigest digest;
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
    long rows = 0;
    cursor.execute(begin, end);
    while (cursor.next()) {
      Batch batch = cursor.batch();
      assertThat(batch.rowCount()).as(name).isPositive();
      for (int row = 0; row < batch.rowCount(); row++, rows++) {
        digest.update((NormalForm.of(batch, row) + "\n").getBytes(StandardCharsets.UTF_8));
      }
    }
    assertThat(rows).as("rows of %s: %s", name, where).isEqualTo(count);
    assertThat(HexFormat.of().formatHex(digest.digest()))
        .as("hash of %s: %s", name, where)
        .isEqualTo(sha256);
  }

  @Override
  public String toString() {
    return name;
  }
}
