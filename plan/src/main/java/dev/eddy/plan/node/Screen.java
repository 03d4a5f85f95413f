package dev.eddy.plan.node;

import dev.eddy.memory.type.Type;
import java.util.List;

/// A conjunct that comes first and is true of every row, but that rules files out by trying all the
/// others on their folders and statistics. Without it, one test would open a file for its zone maps
/// although the next could tell, unopened, that it has no match.
public final class Screen extends PlanNode {
  private final List<Filter> filters;

  public Screen(List<Filter> filters) {
    super(Type.BOOL, filters, List.of());
    this.filters = List.copyOf(filters);
  }

  public List<Filter> filters() {
    return filters;
  }
}
