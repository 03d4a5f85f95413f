package dev.eddy.plan.syntax;

import java.util.List;

/// A whole statement as written. Immutable.
///
/// @param tables each place where it names a table, a named query or a path
public record Statement(
    QuerySyntax query, int parameterCount, List<FromSyntax.Named> tables, String sql) {}
