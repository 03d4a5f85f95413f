package dev.eddy.exec.eval;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.exec.eval.arithmetic.CompareNode;
import dev.eddy.exec.eval.arithmetic.ExactArithmetic;
import dev.eddy.exec.eval.arithmetic.FloatArithmetic;
import dev.eddy.exec.eval.cast.CastNode;
import dev.eddy.exec.eval.function.CalendarNode;
import dev.eddy.exec.eval.function.LikeNode;
import dev.eddy.exec.eval.function.NumberNode;
import dev.eddy.exec.eval.function.TextNodes;
import dev.eddy.exec.eval.node.Broadcast;
import dev.eddy.exec.eval.node.ChoiceNode;
import dev.eddy.exec.eval.node.Constant;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.LogicNodes;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.eval.parameter.Scalar;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// Computes a term for a run of rows, a vector at a time. One thread at a time.
public final class Evaluator {
  private final Parameters parameters;
  private final Map<Term.Column, Integer> positions = new HashMap<>();
  private final IdentityHashMap<Term, Integer> computed = new IdentityHashMap<>();
  private final BitSet read = new BitSet();
  private final ExprNode root;
  private Vector[] inputs = {};

  public Evaluator(Term term, Parameters parameters) {
    this(term, Terms.columns(term), parameters);
  }

  /// Each column and aggregate of `term` is one of `inputs`, or lies within one.
  public Evaluator(Term term, List<? extends Term> inputs, Parameters parameters) {
    this.parameters = parameters;
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i) instanceof Term.Column column) {
        positions.put(column, i);
      } else {
        computed.put(inputs.get(i), i);
      }
    }
    root = compile(term, false);
  }

  /// Whether it looks at the input in this position.
  public boolean reads(int position) {
    return read.get(position);
  }

  /// Returns a flat vector of the term's type, which lives in scratch and may borrow from the
  /// inputs. A struct or a list chosen by CASE or COALESCE lasts only until the next call.
  ///
  /// @param inputs flat vectors of `rowCount` rows, by default those of [Terms#columns]; never
  ///   overwritten
  /// @throws BadQueryException if a row that is not null, and that reaches the operation, overflows
  ///   or cannot be cast
  public Vector evaluate(Vector[] inputs, int rowCount, Workspace w) {
    return evaluate(inputs, w.scratch().mask(rowCount).fill(true), w);
  }

  /// As [#evaluate(Vector[], int, Workspace)], for the rows whose bit is set. The others raise no
  /// error, and hold anything.
  public Vector evaluate(Vector[] inputs, Mask reached, Workspace w) {
    this.inputs = inputs;
    return root.evaluate(reached, w);
  }

  /// @param once whether the term is within a constant, and so is computed for a single row
  private ExprNode compile(Term term, boolean once) {
    if (!once && Terms.isConstant(term)) {
      return new Broadcast(term.type(), compile(term, true));
    }
    // Compared one by one, since hashing each part of a term would walk all of it each time.
    for (Map.Entry<Term, Integer> input : computed.entrySet()) {
      if (!once && input.getKey().equals(term)) {
        return new Input(input.getValue());
      }
    }
    return switch (term) {
      case Term.Aggregate _ ->
          throw new IllegalArgumentException(term + " is not among the inputs");
      case Term.Column column -> new Input(Objects.requireNonNull(positions.get(column)));
      case Term.Literal literal -> new Constant(term, new Scalar(literal));
      case Term.Parameter parameter -> new Constant(term, parameters.value(parameter.index()));
      case Term.Check check -> new CheckNode(check, compile(check.operand(), once), parameters);
      case Term.Compare compare ->
          new CompareNode(compare, compile(compare.left(), once), compile(compare.right(), once));
      case Term.Like like ->
          new LikeNode(like, compile(like.text(), once), compile(like.pattern(), once), parameters);
      case Term.IsNull test -> new LogicNodes.IsNull(compile(test.operand(), once), test.negated());
      case Term.And and ->
          new LogicNodes.Chain(term.type(), compileAll(and.operands(), once), false);
      case Term.Or or -> new LogicNodes.Chain(term.type(), compileAll(or.operands(), once), true);
      case Term.Not not -> new LogicNodes.Not(compile(not.operand(), once));
      case Term.Arithmetic math -> arithmetic(term, math, once);
      case Term.Negate negate -> arithmetic(term, negation(negate), once);
      case Term.Call call -> call(call, compileAll(call.operands(), once));
      case Term.Cast cast -> CastNode.of(cast, compile(cast.operand(), once));
      case Term.Case branches ->
          new ChoiceNode(term.type(), compileAll(branches.operands(), once), true, parameters);
      case Term.Coalesce coalesce ->
          new ChoiceNode(term.type(), compileAll(coalesce.operands(), once), false, parameters);
    };
  }

  private ExprNode[] compileAll(List<Term> terms, boolean once) {
    ExprNode[] nodes = new ExprNode[terms.size()];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = compile(terms.get(i), once);
    }
    return nodes;
  }

  private ExprNode arithmetic(Term written, Term.Arithmetic term, boolean once) {
    ExprNode left = compile(term.left(), once);
    ExprNode right = compile(term.right(), once);
    return term.type().isFloat()
        ? new FloatArithmetic(term, left, right)
        : new ExactArithmetic(written, term, left, right);
  }

  private ExprNode call(Term.Call call, ExprNode[] operands) {
    return switch (call.function()) {
      case DATE_TRUNC, DATE_PART, TIME_BUCKET, DATE_ADD, DATE_SUBTRACT ->
          new CalendarNode(call, operands[0]);
      case LENGTH -> new TextNodes.Length(call, operands[0]);
      case LOWER, UPPER -> new TextNodes.ChangeCase(call, operands[0]);
      case STARTS_WITH -> new TextNodes.StartsWith(call, operands[0], operands[1]);
      case ABS, ROUND -> new NumberNode(call, operands[0]);
      case LIST_CONTAINS -> new ListContains(call, operands[0], operands[1], parameters);
    };
  }

  /// A subtraction from zero, which for floats is the negative zero, so that zeros change sign too.
  private static Term.Arithmetic negation(Term.Negate term) {
    Type type = term.type();
    Term zero = new Term.Literal(type, type.isFloat() ? (Object) (-0.0) : BigDecimal.ZERO);
    return new Term.Arithmetic(Operator.SUBTRACT, zero, term.operand(), type);
  }

  private final class Input extends ExprNode {
    private final int position;

    Input(int position) {
      this.position = position;
      read.set(position);
    }

    @Override
    public Vector evaluate(Mask reached, Workspace w) {
      return inputs[position];
    }
  }
}
