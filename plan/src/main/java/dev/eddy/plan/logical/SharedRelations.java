package dev.eddy.plan.logical;

import java.util.ArrayList;
import java.util.List;

/// The relations of one query that may be read in several places, such as those of a WITH. No other
/// relation is part of a plan twice. One thread at a time.
public final class SharedRelations {
  private final ColumnIds ids;
  private final List<Relation> relations = new ArrayList<>();

  public SharedRelations(ColumnIds ids) {
    this.ids = ids;
  }

  /// Returns its number.
  public int add(Relation relation) {
    relations.add(relation);
    return relations.size() - 1;
  }

  public Relation get(int number) {
    return relations.get(number);
  }

  /// Reads a relation into columns with new ids.
  public Relation.SharedScan scan(int number) {
    return new Relation.SharedScan(number, get(number).columns().stream().map(ids::copy).toList());
  }

  /// Reads a relation into its own columns. Only one of its readers may do so.
  public Relation.SharedScan scanInPlace(int number) {
    return new Relation.SharedScan(
        number, get(number).columns().stream().map(Relation.Definition::of).toList());
  }
}
