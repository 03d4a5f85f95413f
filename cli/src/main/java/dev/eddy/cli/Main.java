package dev.eddy.cli;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/// The `eddy` command: parses the arguments, runs one [Action], and turns failures into messages.
@Command(
    name = "eddy",
    description = "Queries, inspects and converts Vortex files.",
    synopsisSubcommandLabel = "COMMAND",
    commandListHeading = "%nCommands:%n",
    footer = "%nRun 'eddy COMMAND --help' for a command's options.")
public final class Main {
  private static final int OK = 0;
  private static final int FAILED = 1;
  private static final int BAD_USAGE = 2;

  private static final List<String> COMMANDS =
      List.of("demo", "sql", "query", "inspect", "convert", "verify", "completion");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  @Option(
      names = "--debug",
      scope = ScopeType.INHERIT,
      description = "Show the stack trace of a failure.")
  boolean debug;

  private Main() {}

  public static void main(String[] args) {
    int status = run(Terminal.ofProcess(), args);
    // Exiting would first load the logging framework, to log the exit.
    if (status != OK) {
      System.exit(status);
    }
  }

  /// Returns the exit status.
  static int run(Terminal terminal, String... args) {
    Main main = new Main();
    try {
      main.dispatch(terminal, args);
      return OK;
    } catch (ParameterException e) {
      terminal.say("eddy: " + usageProblem(e));
      return BAD_USAGE;
    } catch (UsageException e) {
      terminal.say("eddy: " + e.getMessage());
      return BAD_USAGE;
    } catch (IOException | RuntimeException | Error e) {
      if (Cleanup.isEnding() || Failures.isClosedPipe(e)) {
        return OK;
      }
      terminal.say("eddy: " + Failures.describe(e));
      if (main.debug) {
        e.printStackTrace(terminal.err());
      }
      return FAILED;
    }
  }

  private void dispatch(Terminal terminal, String[] args) throws IOException {
    ParseResult parsed = parser(args).parseArgs(args);
    CommandLine command = parsed.asCommandLineList().getLast();
    if (help) {
      terminal.print(command.getUsageMessage(CommandLine.Help.Ansi.OFF));
    } else if (version) {
      String release = Main.class.getPackage().getImplementationVersion();
      terminal.print("eddy " + Objects.requireNonNullElse(release, "(unpackaged)"));
    } else if (command.getCommand() instanceof Action action) {
      action.run(terminal);
    } else {
      throw new UsageException(
          "name a command\n" + command.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing());
    }
  }

  /// Every command and option.
  static CommandLine wholeParser() {
    return new Main().parser(new String[0]);
  }

  /// Reflection is much of a short run, so this describes only the command named, if there is one.
  private CommandLine parser(String[] args) {
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.setProperty("picocli.disable.closures", "true");
    CommandLine parser = new CommandLine(this);
    boolean named = args.length > 0 && COMMANDS.contains(args[0]);
    for (String name : named ? List.of(args[0]) : COMMANDS) {
      parser.addSubcommand(name, action(name));
    }
    return parser
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpWidth(100);
  }

  private static Action action(String name) {
    return switch (name) {
      case "demo" -> new DemoCommand();
      case "sql" -> new SqlCommand();
      case "query" -> new QueryCommand();
      case "inspect" -> new InspectCommand();
      case "convert" -> new ConvertCommand();
      case "verify" -> new VerifyCommand();
      case "completion" -> new CompletionCommand();
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static String usageProblem(ParameterException problem) {
    String text = String.valueOf(problem.getMessage());
    if (problem instanceof UnmatchedArgumentException unmatched) {
      boolean atTop = problem.getCommandLine().getParent() == null;
      String kind =
          unmatched.isUnknownOption()
              ? "unknown option"
              : atTop ? "unknown command" : "unexpected argument";
      List<String> near = unmatched.getSuggestions();
      text = kind + " '" + unmatched.getUnmatched().getFirst() + "'";
      text += near.isEmpty() ? "" : ". Did you mean " + near.getFirst() + "?";
    }
    String command = problem.getCommandLine().getCommandSpec().qualifiedName();
    return Character.toLowerCase(text.charAt(0))
        + text.substring(1)
        + "\nSee '"
        + command
        + " --help'.";
  }
}
