package dev.eddy;

import dev.eddy.exec.index.KeyIndex;
import dev.eddy.plan.QueryPlan;
import org.jspecify.annotations.Nullable;

/// A query as planned on one table. Immutable.
///
/// @param index null unless the query is a lookup
record Version(Table table, QueryPlan plan, @Nullable KeyIndex index) {}
