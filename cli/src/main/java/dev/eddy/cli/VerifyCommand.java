package dev.eddy.cli;

import dev.eddy.cli.text.Units;
import dev.eddy.error.CorruptFileException;
import dev.eddy.io.verify.Report;
import dev.eddy.io.verify.Verifier;
import dev.eddy.table.live.LiveFiles;
import dev.eddy.table.live.LiveSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = "Check a Vortex file's checksums, values, statistics and indexes.")
final class VerifyCommand implements Action {
  @Parameters(
      paramLabel = "FILE",
      description = "A Vortex file or its URL, or the folder of a live table.")
  String given = "";

  @Override
  public void run(Terminal terminal) throws IOException {
    String file = Remotes.describe(given);
    if (!Remotes.isUrl(given)) {
      if (LiveFiles.isLive(Path.of(given))) {
        verifyLive(Path.of(given), terminal);
        return;
      }
      FileFormat.requireVortex(Path.of(given), "verify");
    }
    Report report = Engines.withFile(given, Verifier::verify);
    if (!report.isSound()) {
      terminal.print(String.join("\n", report.problems()));
      throw new CorruptFileException(
          file + " is corrupt; restore it or rewrite it from its source.");
    }
    terminal.print(
        file
            + ": OK. "
            + Units.count(report.rows(), "row")
            + " in "
            + Units.count(report.segments(), "segment")
            + "; checked "
            + Units.count(report.checksums(), "checksum")
            + ", "
            + Units.count(report.values(), "value")
            + " and "
            + Units.count(report.statistics(), "statistic")
            + (report.indexes() == 0
                ? "."
                : report.indexes() == 1
                    ? ", and its index."
                    : ", and its " + report.indexes() + " indexes."));
    if (!report.hasChecksums()) {
      terminal.print(
          "It has no checksums that Eddy knows, so a changed value could go unseen. 'eddy convert' adds them.");
    }
  }

  /// Reading the table checks its manifest and its log.
  private static void verifyLive(Path file, Terminal terminal) throws IOException {
    List<String> problems = new ArrayList<>();
    LiveSummary table =
        Engines.withLiveFiles(
            file,
            part ->
                Verifier.verify(part)
                    .problems()
                    .forEach(problem -> problems.add(part.name() + ": " + problem)));
    if (!problems.isEmpty()) {
      terminal.print(String.join("\n", problems));
      throw new CorruptFileException(file + " is corrupt; restore it from a backup.");
    }
    terminal.print(
        "%s: OK. A live table of %s; checked its manifest, its log and %s."
            .formatted(
                file,
                Units.count(table.rows(), "row"),
                Units.count(table.manifest().parts().size(), "file")));
  }
}
