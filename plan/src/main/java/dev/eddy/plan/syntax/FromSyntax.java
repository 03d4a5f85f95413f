package dev.eddy.plan.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a FROM clause reads, as written. Immutable.
public sealed interface FromSyntax {
  /// Null if it was built in code.
  @Nullable Place place();

  /// @param name null if none is given
  /// @param columns new names for the first columns
  record Alias(@Nullable String name, List<String> columns) {
    public static final Alias NONE = new Alias(null, List.of());
  }

  /// @param isPath whether the name was in 'single quotes'
  record Named(String name, boolean isPath, Alias alias, @Nullable Place place)
      implements FromSyntax {}

  record Derived(QuerySyntax query, Alias alias, @Nullable Place place) implements FromSyntax {}

  record Unnest(Syntax list, Alias alias, Place place) implements FromSyntax {}

  enum JoinType {
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI
  }

  /// With no condition, it pairs every row with every other.
  ///
  /// @param natural whether it uses all the columns that have the same name on both sides
  record Join(
      JoinType type,
      boolean asOf,
      FromSyntax left,
      FromSyntax right,
      @Nullable Syntax on,
      List<String> using,
      boolean natural,
      Place place)
      implements FromSyntax {}
}
