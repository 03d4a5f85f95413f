package dev.eddy.plan.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Parses one GROUP BY, and spells out its ROLLUPs and CUBEs as grouping sets.
final class GroupByParser {
  private static final int MAX_SETS = 1024;

  private final Tokens in;
  private final Parser values;
  private final List<Syntax> keys = new ArrayList<>();

  GroupByParser(Tokens in, Parser values) {
    this.in = in;
    this.values = values;
  }

  QuerySyntax.GroupBy parse() {
    if (in.accept("ALL")) {
      return new QuerySyntax.GroupBy(true, List.of(), List.of());
    }
    List<List<Integer>> sets = List.of(List.of());
    do {
      sets = product(sets, element(0));
    } while (in.accept(","));
    return new QuerySyntax.GroupBy(false, List.copyOf(keys), sets);
  }

  private List<List<Integer>> element(int depth) {
    List<List<Integer>> sets = new ArrayList<>();
    if (in.at("GROUPING", "SETS")) {
      if (depth == StatementParser.MAX_DEPTH) {
        throw in.place().error(StatementParser.TOO_DEEP);
      }
      in.accept("GROUPING", "SETS");
      in.enclosedList(() -> element(depth + 1)).forEach(sets::addAll);
      checkCount(sets.size());
    } else if (in.at("ROLLUP", "(")) {
      in.advance();
      sets.add(List.of());
      for (List<Integer> part : in.enclosedList(this::set)) {
        checkCount(sets.size() + 1);
        sets.addFirst(Stream.concat(sets.getFirst().stream(), part.stream()).toList());
      }
    } else if (in.at("CUBE", "(")) {
      in.advance();
      sets.add(List.of());
      for (List<Integer> part : in.enclosedList(this::set)) {
        sets = product(sets, List.of(part, List.of()));
      }
    } else {
      sets.add(set());
    }
    return sets;
  }

  /// One key, or any number in parentheses.
  private List<Integer> set() {
    if (in.accept("(", ")")) {
      return List.of();
    }
    Syntax key = values.expression();
    int first = keys.size();
    keys.addAll(key instanceof Syntax.Row row ? row.values() : List.of(key));
    return IntStream.range(first, keys.size()).boxed().toList();
  }

  private List<List<Integer>> product(List<List<Integer>> left, List<List<Integer>> right) {
    checkCount(left.size() * right.size());
    List<List<Integer>> sets = new ArrayList<>();
    for (List<Integer> a : left) {
      for (List<Integer> b : right) {
        sets.add(Stream.concat(a.stream(), b.stream()).toList());
      }
    }
    return sets;
  }

  private void checkCount(int sets) {
    if (sets > MAX_SETS) {
      throw in.place().error("GROUP BY may have at most " + MAX_SETS + " grouping sets");
    }
  }
}
