package dev.eddy.spark;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/// What a scan asks of each split.
///
/// @param stored the table's columns that lie in its files; `filters` are bound to them
/// @param selected those of them that are wanted
/// @param folders the wanted columns that come from folder names
/// @param summary if not null, yield its partial aggregates in place of rows
record Request(
    StructType stored,
    StructType selected,
    StructType folders,
    List<Expression> filters,
    long limit,
    @Nullable Summary summary)
    implements Serializable {

  StructType output() {
    return summary != null ? summary.output() : selected.merge(folders, true);
  }
}
