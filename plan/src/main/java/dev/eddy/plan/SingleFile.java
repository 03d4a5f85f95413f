package dev.eddy.plan;

import dev.eddy.io.file.VortexFile;
import dev.eddy.io.layout.Layout;
import dev.eddy.memory.type.Fields;
import dev.eddy.plan.bind.Binder;
import dev.eddy.plan.term.Term;
import java.util.List;
import java.util.Optional;

/// The rows of one file, which it owns.
public record SingleFile(VortexFile file, Planner planner) implements Dataset {
  public SingleFile(VortexFile file) {
    this(file, new Planner(file));
  }

  @Override
  public String name() {
    return file.name();
  }

  @Override
  public Fields columns() {
    return file.columns();
  }

  @Override
  public Layout root() {
    return file.root();
  }

  @Override
  public long byteSize() {
    return file.byteSize();
  }

  @Override
  public QueryPlan plan(List<Binder.Output> outputs, List<Term> conjuncts) {
    return planner.plan(outputs, conjuncts);
  }

  @Override
  public String explain(QueryPlan plan, long limit) {
    return Explain.of(plan, this, limit);
  }

  @Override
  public List<String> metadataKeys() {
    return file.userMetadataKeys();
  }

  @Override
  public Optional<byte[]> metadata(String key) {
    return file.userMetadata(key);
  }

  @Override
  public void close() {
    file.close();
  }
}
