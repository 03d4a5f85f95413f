package dev.eddy.plan.node;

import dev.eddy.plan.term.Term;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// A term's values in each of many files in turn. The term reads one column, or else only columns
/// that folders give.
///
/// It has no children. A file that stores the column is planned when it is first read, and files
/// whose plans are alike share one. Thread-safe.
public final class FileScan extends PlanNode {
  /// A plan, compared by its whole tree.
  private record Likeness(PlanNode plan) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Likeness likeness && plan.isLike(likeness.plan);
    }

    @Override
    public int hashCode() {
      return plan.likenessHash();
    }
  }

  private final FileSet files;
  private final Term term;
  private final boolean presenceOnly;
  private final Map<Likeness, PlanNode> shapes = new ConcurrentHashMap<>();

  /// @param presenceOnly whether all that is asked of a struct is where it is null
  public FileScan(FileSet files, Term term, boolean presenceOnly) {
    super(term.type(), new Object(), List.of());
    this.files = files;
    this.term = term;
    this.presenceOnly = presenceOnly;
  }

  public FileSet files() {
    return files;
  }

  public Term term() {
    return term;
  }

  public boolean isPresenceOnly() {
    return presenceOnly;
  }

  /// The first plan that was like `plan`.
  public PlanNode share(PlanNode plan) {
    return shapes.computeIfAbsent(new Likeness(plan), Likeness::plan);
  }

  /// The number of distinct plans that its files have needed so far.
  public int shapeCount() {
    return shapes.size();
  }
}
