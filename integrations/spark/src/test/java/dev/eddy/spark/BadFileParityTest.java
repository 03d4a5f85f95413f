package dev.eddy.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.hdfs.BlockMissingException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/// What `ignoreCorruptFiles` and `ignoreMissingFiles` skip, and what they do not.
class BadFileParityTest extends BesideParquet {
  private static final String CORRUPT = "ignoreCorruptFiles";
  private static final String MISSING = "ignoreMissingFiles";

  /// Each file is longer than a reader's first request, for its end.
  private static final int FILE_ROWS = 20_000;

  @BeforeEach
  void writeTwoFiles() {
    for (Format format : both()) {
      format.append("SELECT xxhash64(id) AS id FROM range(0, %d, 1, 2)".formatted(2 * FILE_ROWS));
    }
  }

  @AfterEach
  void mend() {
    RemoteFileSystem.fault = RemoteFileSystem.NO_FAULT;
  }

  /// A query that reads every value, through each of Spark's interfaces: V2, and V1.
  private static List<Dataset<Row>> scans(Format format, String option) {
    Dataset<Row> table = format.reader().schema("id long").option(option, true).load(format.path());
    Dataset<Row> onV1 = table.selectExpr("count(id)");
    with(
        "spark.sql.optimizer.excludedRules",
        "dev.eddy.spark.PushdownRule",
        () -> Sessions.plan(onV1));
    return List.of(table.selectExpr("count(id)"), onV1);
  }

  private static Dataset<Row> infer(Format format, String option) {
    return format.reader().option(option, true).option("mergeSchema", true).load(format.path());
  }

  private static void assertOneFileIsRead(List<Dataset<Row>> scans) {
    scans.forEach(scan -> assertThat(rows(scan)).containsExactly("[" + FILE_ROWS + "]"));
  }

  private static void assertFail(List<Dataset<Row>> scans, String reason) {
    scans.forEach(scan -> assertThatThrownBy(scan::collectAsList).hasStackTraceContaining(reason));
  }

  /// Fails the first file's reads that start before `end`.
  private static void failReads(IOException failure, long end) {
    RemoteFileSystem.fault =
        (file, position) -> {
          if (file.getName().startsWith("part-00000") && position < end) {
            throw failure;
          }
        };
  }

  @Test
  void aLostBlockOrADeniedReadIsNotCorruption() {
    for (IOException failure :
        List.of(new BlockMissingException("f", "lost", 0), new AccessControlException("denied"))) {
      failReads(failure, Long.MAX_VALUE);
      both().forEach(f -> assertFail(scans(f.remote(), CORRUPT), failure.getMessage()));
    }
  }

  /// Spark skips a Parquet file for these.
  @Test
  void norIsAnyOtherFailureToRead() {
    failReads(new SocketTimeoutException("too slow"), 1000);
    assertFail(scans(eddy.remote(), CORRUPT), "too slow");
    failReads(new SocketTimeoutException("too slow"), Long.MAX_VALUE);
    assertFail(scans(eddy.remote(), CORRUPT), "too slow");
    assertThatThrownBy(() -> infer(eddy.remote(), CORRUPT)).hasStackTraceContaining("too slow");
  }

  @Test
  void norIsAnotherType() {
    eddy.append("SELECT 'text' AS id");
    assertFail(scans(eddy, CORRUPT), "cannot be read as bigint");
  }

  @Test
  void norIsTheMemoryLimit() {
    SparkEnv.get().conf().set("spark.eddy.memoryLimit", "100k");
    try {
      assertFail(scans(eddy, CORRUPT), "Raise the memory limit");
    } finally {
      SparkEnv.get().conf().remove("spark.eddy.memoryLimit");
    }
  }

  @Test
  void norIsAFileThatWasReplacedAfterItWasListed() throws IOException {
    for (int rows : List.of(3 * FILE_ROWS, 10)) {
      List<Dataset<Row>> local = scans(eddy, CORRUPT);
      List<Dataset<Row>> remote = scans(eddy.remote(), CORRUPT);
      Format other =
          eddy.at("-" + rows).append("SELECT xxhash64(id) id FROM range(0, " + rows + ", 1, 1)");
      Files.move(
          other.files().getFirst(), eddy.files().getFirst(), StandardCopyOption.REPLACE_EXISTING);
      assertFail(local, "has changed since");
      assertFail(remote, "has changed since");
    }
  }

  @Test
  void aTruncatedFileIsCorrupt() throws IOException {
    for (Format format : both()) {
      List<Dataset<Row>> listedBefore = scans(format.remote(), CORRUPT);
      Path file = format.files().getFirst();
      Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 5000));
      assertOneFileIsRead(listedBefore);
      assertOneFileIsRead(scans(format, CORRUPT));
      assertFail(scans(format, MISSING), file.getFileName().toString());
    }
    assertThat(infer(eddy, CORRUPT).count()).isEqualTo(FILE_ROWS);
  }

  @Test
  void soIsOneThatFailsAChecksum() throws IOException {
    failReads(new ChecksumException("bad block", 0), 1000);
    both().forEach(format -> assertOneFileIsRead(scans(format.remote(), CORRUPT)));
    for (Format format : both()) {
      Path file = format.files().getFirst();
      byte[] bytes = Files.readAllBytes(file);
      bytes[2000] ^= 1;
      Files.write(file, bytes);
      assertOneFileIsRead(scans(format, CORRUPT));
    }
  }

  @Test
  void aMissingFileIsSkippedByItsOwnOptionAlone() throws IOException {
    for (Format format : both()) {
      List<List<Dataset<Row>>> lenient =
          List.of(scans(format, MISSING), scans(format.remote(), MISSING));
      List<List<Dataset<Row>>> strict =
          List.of(scans(format, CORRUPT), scans(format.remote(), CORRUPT));
      Files.delete(format.files().getFirst());
      lenient.forEach(BadFileParityTest::assertOneFileIsRead);
      strict.forEach(scans -> assertFail(scans, "FILE_NOT_EXIST"));
    }
  }

  @Test
  void aFileMayGoWhileItIsReadOrItsSchemaIsInferred() {
    failReads(new FileNotFoundException("gone"), 1000);
    both().forEach(format -> assertOneFileIsRead(scans(format.remote(), MISSING)));
    failReads(new FileNotFoundException("gone"), Long.MAX_VALUE);
    assertThat(infer(eddy.remote(), MISSING).count()).isEqualTo(FILE_ROWS);
    assertThatThrownBy(() -> infer(eddy.remote(), CORRUPT)).hasStackTraceContaining("gone");
  }

  @Test
  void theSessionsSettingSkipsTooAndACountOfNothingIsZero() throws IOException {
    for (Format format : both()) {
      format.view();
      for (Path file : format.files()) {
        Files.writeString(file, "neither Parquet nor Vortex");
      }
    }
    with(
        "spark.sql.files." + CORRUPT,
        true,
        () ->
            assertThat(same(f -> f.sql("SELECT count(*), max(id) FROM $view")))
                .containsExactly("[0, null]"));
  }
}
