package dev.eddy.cli;

import dev.eddy.cli.inspect.Inspection;
import dev.eddy.cli.inspect.LiveInspection;
import dev.eddy.error.CorruptFileException;
import dev.eddy.table.live.LiveFiles;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "inspect",
    description = "Show a Vortex file's schema, column sizes, encodings and layout.")
final class InspectCommand implements Action {
  @Parameters(paramLabel = "FILE", description = "A Vortex file, or the folder of a live table.")
  Path file;

  @Override
  public void run(Terminal terminal) throws IOException {
    if (LiveFiles.isLive(file)) {
      terminal.print(LiveInspection.text(file.toString(), Engines.withLiveFiles(file, _ -> {})));
      return;
    }
    FileFormat.requireVortex(file, "inspect");
    Inspection inspection = Engines.withFile(file, Inspection::of);
    terminal.print(inspection.text());
    if (inspection.damage() != null) {
      throw new CorruptFileException(file + " is corrupt: " + inspection.damage());
    }
  }
}
