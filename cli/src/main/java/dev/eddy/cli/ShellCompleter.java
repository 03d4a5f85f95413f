package dev.eddy.cli;

import dev.eddy.data.Schema;
import dev.eddy.error.EddyException;
import dev.eddy.memory.print.Display;
import dev.eddy.memory.text.Sql;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/// Offers dot commands, keywords, tables, their columns, and paths. JLine picks those that match.
record ShellCompleter(SqlTables tables, Terminal terminal) implements Completer {
  private static final List<String> KEYWORDS =
      List.of(
          """
          ALL ANALYZE AND ANTI AS ASC ASOF BETWEEN BY CASE CAST CROSS DATE DESC DISTINCT ELSE END
          EXCEPT EXCLUDE EXISTS EXPLAIN FALSE FILTER FIRST FROM FULL GROUP HAVING ILIKE IN INNER
          INTERSECT INTERVAL IS JOIN LAST LEFT LIKE LIMIT NATURAL NOT NULL NULLS OFFSET ON OR ORDER
          OUTER OVER PARTITION QUALIFY RIGHT SELECT SEMI THEN TIMESTAMP TRUE UNION USING VALUES WHEN
          WHERE WINDOW WITH
          """
              .split("\\s+"));

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    ShellParser.Word word = (ShellParser.Word) line;
    if (word.typed().startsWith("'")) {
      addPaths(word.word(), candidates);
      return;
    }
    for (String choice : choices(word)) {
      if (isSafeToShow(choice)) {
        candidates.add(new Candidate(choice));
      }
    }
  }

  private Set<String> choices(ShellParser.Word word) {
    if (word.typed().startsWith(".")) {
      return Set.copyOf(Shell.COMMANDS);
    }
    if (word.line().stripLeading().startsWith(".format")) {
      return Set.of("table", "csv", "jsonl");
    }
    boolean inSql = !ShellParser.isCommand(word.line());
    Set<String> names = new LinkedHashSet<>(tables.names());
    if (inSql) {
      tablesIn(word.line()).forEach(table -> addColumns(table, names));
    }
    if (word.isQuoted()) {
      return names;
    }
    Set<String> choices = new LinkedHashSet<>(names.stream().map(Sql::name).toList());
    if (inSql && !word.typed().isEmpty()) {
      boolean lower = Character.isLowerCase(word.typed().charAt(0));
      KEYWORDS.forEach(keyword -> choices.add(lower ? keyword.toLowerCase(Locale.ROOT) : keyword));
    }
    return choices;
  }

  /// The tables that a statement mentions. Before it has any, all that are known.
  private Set<String> tablesIn(String text) {
    Set<String> found = new LinkedHashSet<>();
    String previous = "";
    for (MatchResult match : SqlText.tokens(text)) {
      String token = match.group();
      String name = SqlText.unquote(token);
      if (!token.startsWith("'")) {
        found.addAll(tables.namesLike(name));
      } else if (previous.matches("(?i)from|join") || tables.namesAndPaths().contains(name)) {
        found.add(name);
      }
      previous = token;
    }
    return found.isEmpty() ? tables.namesAndPaths() : found;
  }

  private void addColumns(String table, Set<String> names) {
    try {
      Inputs inputs = tables.open(table, terminal);
      if (inputs.hasQuickSchema()) {
        Schema schema = inputs.schema();
        for (int i = 0; i < schema.size(); i++) {
          names.add(schema.name(i));
        }
      }
    } catch (IOException | EddyException | UsageException | InvalidPathException _) {
      // Running the statement will say what is wrong with the table.
    }
  }

  private static void addPaths(String typed, List<Candidate> candidates) {
    String folder = typed.substring(0, typed.lastIndexOf('/') + 1);
    File[] entries = new File(folder.isEmpty() ? "." : SqlTables.expandHome(folder)).listFiles();
    for (File entry : entries == null ? new File[0] : entries) {
      String name = entry.getName() + (entry.isDirectory() ? "/" : "");
      if (isSafeToShow(name) && (!name.startsWith(".") || typed.startsWith(".", folder.length()))) {
        candidates.add(
            new Candidate(folder + name, name, null, null, null, null, !entry.isDirectory()));
      }
    }
  }

  /// JLine would send the control characters of a name to the terminal.
  private static boolean isSafeToShow(String name) {
    return Display.line(name, Integer.MAX_VALUE).equals(name);
  }
}
