package dev.eddy.files;

import dev.eddy.Eddy;
import dev.eddy.Query;
import dev.eddy.Table;
import dev.eddy.testkit.corpus.CorpusCase;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// The reference's files give the same answers when their file statistics are believed.
class CorpusAsManyFilesTest {
  @Test
  @Tag("corpus")
  void everyCaseHoldsForAListOfOneFile() {
    try (Eddy eddy = Eddy.builder().simd(false).maxOpenFiles(3).build()) {
      Map<Path, Table> tables = new HashMap<>();
      for (CorpusCase test : CorpusCase.all()) {
        Table table = tables.computeIfAbsent(test.file(), file -> eddy.open(List.of(file)));
        try (Query query = test.prepare(table)) {
          test.verify(query.cursor());
        }
      }
    }
  }
}
