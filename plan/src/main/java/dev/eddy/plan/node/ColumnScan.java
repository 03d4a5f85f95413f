package dev.eddy.plan.node;

import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import java.util.List;

/// The values of a term of one column, in each part of a table in turn.
///
/// It has no children and knows no table. Each file is planned when it is first read, so one plan
/// serves every version of a table. It equals only itself.
public final class ColumnScan extends PlanNode {
  private final ColumnPath path;
  private final Term term;
  private final boolean presenceOnly;

  /// @param path the column that `term` reads
  /// @param presenceOnly whether all that is asked of a struct is where it is null
  public ColumnScan(ColumnPath path, Term term, boolean presenceOnly) {
    super(term.type(), new Object(), List.of());
    this.path = path;
    this.term = term;
    this.presenceOnly = presenceOnly;
  }

  public ColumnPath path() {
    return path;
  }

  public Term term() {
    return term;
  }

  public boolean isPresenceOnly() {
    return presenceOnly;
  }

  /// Whether it yields a top-level column as it is, which is what a part's statistics describe.
  public boolean isDescribed() {
    return term instanceof Term.Column && path.isTopLevel();
  }
}
