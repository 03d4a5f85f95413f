package dev.eddy.plan;

import dev.eddy.io.layout.Layout;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.bind.Binder;
import dev.eddy.plan.term.Term;
import java.util.List;
import java.util.Optional;

/// The rows of a table, as the executor sees them: one layout tree, and plans over it. Thread-safe.
public interface Dataset extends AutoCloseable {
  /// What errors call it.
  String name();

  Fields columns();

  default TypeAdvice typeAdvice() {
    return TypeAdvice.NONE;
  }

  /// The layout that each plan's nodes are run on.
  Layout root();

  default long rowCount() {
    return root().rowCount();
  }

  /// The stored size.
  long byteSize();

  QueryPlan plan(List<Binder.Output> outputs, List<Term> conjuncts);

  /// @param limit the most rows wanted, or [Long#MAX_VALUE]
  String explain(QueryPlan plan, long limit);

  List<String> metadataKeys();

  Optional<byte[]> metadata(String key);

  /// Waits for reads in flight. No execution may be taking a step on it, or take one later.
  @Override
  void close();
}
