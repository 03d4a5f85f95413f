package dev.eddy.plan.syntax;

import dev.eddy.error.BadQueryException;
import dev.eddy.expr.Expr;
import dev.eddy.memory.text.Sql;
import dev.eddy.plan.term.Matching;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The one implementation of [Expr]: an immutable node of an expression as written.
public final class Syntax implements Expr {
  /// How deeply expressions may nest. A chain of AND, or of OR, counts as one level.
  public static final int MAX_DEPTH = 500;

  /// How many nodes an expression may have, counting shared ones at each use.
  static final int MAX_SIZE = 10_000_000;

  static final String TOO_DEEP = "the expression nests more than " + MAX_DEPTH + " levels deep";

  /// What a node is. Each says what its detail and its operands are.
  public enum Form {
    /// A [Name].
    NAME,
    /// A [Term.Literal].
    LITERAL,
    /// An [Interval].
    INTERVAL,
    /// The `*` of `count(*)`.
    STAR,
    PARAMETER,
    /// A [Comparison] of two operands.
    COMPARE,
    /// The value, the low end and the high end.
    BETWEEN,
    /// The value, then the list.
    IN,
    /// The value, then a parameter that stands for the whole list.
    IN_PARAMETER,
    IS_NULL,
    /// The [Matching] of a text and a pattern.
    LIKE,
    AND,
    OR,
    NOT,
    /// An [Operator] on two operands.
    ARITHMETIC,
    /// `+` or `-` before one operand.
    SIGN,
    /// Pairs of a condition and a result, then the result for all other rows.
    CASE,
    /// A value, pairs of what it may equal and a result, then the result for all other rows.
    SWITCH,
    /// The target type.
    CAST,
    TRY_CAST,
    /// A function's name and its arguments.
    CALL,
    /// The operand of `count(DISTINCT x)`.
    DISTINCT,
    /// `ASC` or `DESC` after a sort key.
    ORDER,
    /// The name given to the operand.
    ALIAS
  }

  /// A column, then any fields within it.
  public record Name(List<String> parts) {
    public Name {
      parts = List.copyOf(parts);
    }
  }

  private final Form form;
  private final Object detail;
  private final List<Syntax> children;
  private final @Nullable Place place;
  private final int depth;
  private final long size;

  Syntax(Form form, Object detail, List<Syntax> children, @Nullable Place place) {
    this.form = form;
    this.detail = Objects.requireNonNull(detail);
    this.children = List.copyOf(children);
    this.place = place;
    int deepest = 1;
    long nodes = 1;
    for (Syntax child : children) {
      deepest = Math.max(deepest, child.depth + (continuesChain(child) ? 0 : 1));
      nodes += child.size;
    }
    if (form == Form.BETWEEN || form == Form.IN || form == Form.SWITCH) {
      // These stand for one comparison of their first operand with each of the others.
      nodes += children.getFirst().size * (children.size() - 1);
    }
    depth = deepest;
    size = nodes;
    if (depth > MAX_DEPTH || size > MAX_SIZE) {
      String message =
          depth > MAX_DEPTH ? TOO_DEEP : "the expression has more than " + MAX_SIZE + " parts";
      throw place == null ? new BadQueryException(message) : place.error(message);
    }
  }

  public static Syntax of(Form form, Object detail, Expr... operands) {
    List<Syntax> children = new ArrayList<>(operands.length);
    for (Expr operand : operands) {
      children.add((Syntax) operand);
    }
    return new Syntax(form, detail, children, null);
  }

  public static Syntax of(Form form, Object detail, Expr first, List<? extends Expr> rest) {
    List<Expr> operands = new ArrayList<>(List.of(first));
    operands.addAll(rest);
    return of(form, detail, operands.toArray(Expr[]::new));
  }

  /// The options of a LIKE; an empty `escape` means none.
  public static Matching matching(boolean ignoreCase, String escape) {
    if (escape.length() > 1 || (escape.length() == 1 && escape.charAt(0) > 0x7F)) {
      throw new BadQueryException("ESCAPE takes one ASCII character, not " + Sql.text(escape));
    }
    return new Matching(ignoreCase, escape.isEmpty() ? Matching.NO_ESCAPE : escape.charAt(0));
  }

  public Form form() {
    return form;
  }

  public Object detail() {
    return detail;
  }

  public Syntax operand(int index) {
    return children.get(index);
  }

  /// The operands in order. Those of a chain of AND or OR come as one list, without recursion.
  public List<Syntax> operands() {
    List<Syntax> operands = new ArrayList<>();
    Deque<Syntax> pending = new ArrayDeque<>(children);
    while (!pending.isEmpty()) {
      Syntax next = pending.pop();
      if (continuesChain(next)) {
        next.children.reversed().forEach(pending::push);
      } else {
        operands.add(next);
      }
    }
    return operands;
  }

  private boolean continuesChain(Syntax child) {
    return child.form == form && (form == Form.AND || form == Form.OR);
  }

  /// An error that points at this node. For an engine whose limit is below [#MAX_DEPTH].
  public Syntax checkDepth(int limit) {
    if (depth > limit) {
      throw error("the expression nests more than " + limit + " levels deep");
    }
    return this;
  }

  public BadQueryException error(String message) {
    return (place != null ? place : new Place(toString(), 0)).error(message);
  }

  @Override
  public String toString() {
    return SyntaxText.of(this);
  }
}
