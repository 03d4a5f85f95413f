package dev.eddy.exec.scan.column;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import dev.eddy.table.PartList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Evaluates an expression of several columns of a table. For a part that stores none of them, as
/// when they all come from folders, it also proves tests without reading a row.
final class TableEvalNode extends EvalNode<PartList> {
  private final Term term;

  /// Empty unless every input is a column that a part could lack.
  private final List<ColumnPath> paths;

  private @Nullable PartConstant constant;
  private int part;

  TableEvalNode(ScanContext context, Eval plan, EvalInputs inputs) {
    super(context, inputs.term, inputs.nodes);
    term = plan.term();
    paths =
        plan.children().stream().allMatch(ColumnScan.class::isInstance)
            ? plan.children().stream().map(input -> ((ColumnScan) input).path()).toList()
            : List.of();
  }

  @Override
  public Verdict prove(PartList parts, Predicate predicate, long begin, Proof proof) {
    if (paths.isEmpty() || !parts.opensLazily()) {
      return Verdict.SOME;
    }
    part = parts.partOf(begin, part);
    proof.keepWithin(begin, parts.start(part), parts.start(part + 1));
    for (int i = 0; i < paths.size(); i++) {
      if (parts.column(paths.get(i)).numberIn(parts.part(part), part) >= 0) {
        return Verdict.SOME;
      }
    }
    if (constant == null) {
      constant = new PartConstant(context, term, paths);
    }
    return constant.judge(parts, part, predicate);
  }
}
