package dev.eddy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print a script that completes commands and options in bash and zsh.",
    footer = "%nTo use it: source <(eddy completion)")
final class CompletionCommand implements Action {
  @Override
  public void run(Terminal terminal) throws IOException {
    terminal.out().write(AutoComplete.bash("eddy", Main.wholeParser()).getBytes(UTF_8));
  }
}
