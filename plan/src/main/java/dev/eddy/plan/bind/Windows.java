package dev.eddy.plan.bind;

import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.syntax.WindowSyntax;
import dev.eddy.plan.term.Term;
import java.util.Map;

/// Binds calls that have an OVER.
final class Windows {
  private final Binder binder;
  private final Map<String, WindowSyntax> named;

  /// @param named the windows of the WINDOW clause, by their names in lower case
  Windows(Binder binder, Map<String, WindowSyntax> named) {
    this.binder = binder;
    this.named = named;
  }

  Term call(String lowerCaseName, Syntax.Call node) {
    throw node.error("unknown window function " + lowerCaseName);
  }
}
