package dev.eddy.plan.bind;

import static java.util.Objects.requireNonNull;

import dev.eddy.expr.Expr;
import java.util.Arrays;
import java.util.List;

/// One expression of a clause, as the caller gave it.
public sealed interface SelectItem {
  /// SQL, which is parsed only when it is bound, since it may be exactly a column's name.
  record Text(String sql) implements SelectItem {}

  record Built(Expr expression) implements SelectItem {}

  static List<SelectItem> of(String... texts) {
    return Arrays.stream(texts).<SelectItem>map(sql -> new Text(requireNonNull(sql))).toList();
  }

  static List<SelectItem> of(Expr... expressions) {
    return Arrays.stream(expressions).<SelectItem>map(e -> new Built(requireNonNull(e))).toList();
  }
}
