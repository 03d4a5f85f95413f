package dev.eddy.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.WriteOptions;
import dev.eddy.testkit.corpus.CorpusCase;
import dev.eddy.testkit.write.WrittenFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Every file of the corpus, copied batch by batch, must still answer all its cases.
@Tag("corpus")
class RewrittenCorpusTest {
  @TempDir Path folder;

  private void rewriteAndCheck(UnaryOperator<WriteOptions> options) {
    try (Eddy eddy = Eddy.create()) {
      for (CorpusCase test : CorpusCase.all()) {
        Path copy = folder.resolve(test.file().getFileName().toString());
        if (!Files.exists(copy)) {
          try (Table source = eddy.open(test.file());
              Cursor cursor = source.select().prepare().cursor();
              TableWriter writer = options.apply(eddy.write(copy, source.schema())).open()) {
            for (cursor.execute(); cursor.next(); ) {
              writer.append(cursor.batch());
            }
            writer.commit();
          }
          try (Table original = eddy.open(test.file());
              Table table = eddy.open(copy)) {
            assertThat(WrittenFiles.verify(original).problems())
                .as("the original of %s", copy)
                .isEmpty();
            assertThat(WrittenFiles.verify(table).problems()).as("%s", copy).isEmpty();
          }
        }
        try (Table table = eddy.open(copy);
            Cursor cursor = test.prepare(table).cursor()) {
          test.verify(cursor);
        }
        assertThat(eddy.memoryUsed()).as("bytes left after %s", test).isZero();
      }
    }
  }

  @Test
  void withTheDefaults() {
    rewriteAndCheck(options -> options);
  }

  @Test
  void compactInSmallUnmergedBlocks() {
    rewriteAndCheck(options -> options.blockRows(700).segmentBytes(0).compact(true));
  }
}
