package dev.eddy.plan;

import dev.eddy.plan.bind.Binder;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.node.FileScan;
import dev.eddy.plan.node.FileSet;
import dev.eddy.plan.node.Filter;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.node.RowIdx;
import dev.eddy.plan.node.Screen;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.ArrayList;
import java.util.List;

/// Plans a query of many files without opening one. Each [FileScan] plans its own files later.
public final class FilesPlanner extends PlanBuilder {
  private final FileSet files;

  private FilesPlanner(FileSet files) {
    this.files = files;
  }

  public static QueryPlan plan(FileSet files, List<Binder.Output> outputs, List<Term> conjuncts) {
    QueryPlan plan = new FilesPlanner(files).build(outputs, conjuncts);
    List<Filter> filters = plan.conjuncts().stream().map(QueryPlan.Conjunct::filter).toList();
    if (filters.isEmpty() || (filters.size() == 1 && isOneTest(filters.getFirst()))) {
      return plan;
    }
    List<QueryPlan.Conjunct> screened = new ArrayList<>(plan.conjuncts());
    screened.addFirst(
        new QueryPlan.Conjunct(
            new Term.And(conjuncts), new Filter.IsTrue(new Screen(filters)), false));
    return new QueryPlan(List.copyOf(screened), plan.schema(), plan.columns());
  }

  private static boolean isOneTest(Filter filter) {
    return !(filter instanceof Filter.AllOf || filter instanceof Filter.AnyOf);
  }

  @Override
  PlanNode values(Term term) {
    if (term instanceof Term.Column column && column.isRowIndex()) {
      return new RowIdx();
    }
    List<Term.Column> columns = Terms.columns(term);
    boolean withinFile =
        columns.size() == 1
            ? !columns.getFirst().isRowIndex()
            : !columns.isEmpty() && columns.stream().allMatch(this::isOnlyInFolders);
    return withinFile
        ? new FileScan(files, term, false)
        : new Eval(term, columns.stream().map(this::values).toList());
  }

  private boolean isOnlyInFolders(Term.Column column) {
    return !column.isRowIndex() && !files.isStored(column.path().getFirst());
  }

  @Override
  PlanNode presence(Term.Column column) {
    return new FileScan(files, column, true);
  }
}
