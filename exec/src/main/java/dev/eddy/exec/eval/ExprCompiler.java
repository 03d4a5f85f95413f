package dev.eddy.exec.eval;

import dev.eddy.exec.eval.arithmetic.CompareNode;
import dev.eddy.exec.eval.arithmetic.ExactArithmetic;
import dev.eddy.exec.eval.arithmetic.FloatArithmetic;
import dev.eddy.exec.eval.cast.CastNode;
import dev.eddy.exec.eval.node.Broadcast;
import dev.eddy.exec.eval.node.ChoiceNode;
import dev.eddy.exec.eval.node.Constant;
import dev.eddy.exec.eval.node.DictionaryNode;
import dev.eddy.exec.eval.node.ExprNode;
import dev.eddy.exec.eval.node.LetNode;
import dev.eddy.exec.eval.node.LogicNodes;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.exec.eval.parameter.Scalar;
import dev.eddy.exec.eval.text.LikeNode;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.LiteralValue;
import dev.eddy.plan.term.Operator;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Turns one term into expression nodes, in time that follows its size. It is dropped afterwards.
final class ExprCompiler {
  /// Bounds the copies of dictionaries that one term keeps.
  private static final int MAX_DICTIONARY_NODES = 32;

  // What a term reads, if not the one input in some position.
  private static final int NO_COLUMN = -1;
  private static final int SEVERAL = -2;

  private final Inputs inputs;
  private final Parameters parameters;
  private final Map<Term.Column, Integer> positions = new HashMap<>();
  private final IdentityHashMap<Term, Integer> sources = new IdentityHashMap<>();

  /// That of the Let whose body is being compiled.
  private LetNode.@Nullable Subject subject;

  /// The column of the [DictionaryNode] whose body is being compiled.
  private LetNode.@Nullable Subject onlyColumn;

  private int dictionaryNodes;

  /// @param terms what each of the `inputs` holds
  ExprCompiler(List<Term.Column> terms, Inputs inputs, Parameters parameters) {
    this.inputs = inputs;
    this.parameters = parameters;
    for (int i = 0; i < terms.size(); i++) {
      positions.put(terms.get(i), i);
    }
  }

  ExprNode compile(Term term) {
    return compile(term, false);
  }

  /// The position of the one input that a term reads, [#NO_COLUMN] or [#SEVERAL]. It looks at each
  /// part once, however deep that lies.
  private int source(Term term) {
    if (term instanceof Term.Column column) {
      return Objects.requireNonNull(positions.get(column));
    }
    Integer known = sources.get(term);
    if (known != null) {
      return known;
    }
    List<Term> operands = Terms.operands(term);
    int source = Terms.variesByRow(term) ? SEVERAL : NO_COLUMN;
    for (int i = 0; source != SEVERAL && i < operands.size(); i++) {
      int next = source(operands.get(i));
      source = next == NO_COLUMN || next == source ? source : source == NO_COLUMN ? next : SEVERAL;
    }
    sources.put(term, source);
    return source;
  }

  /// @param once whether the term is within a constant, and so is computed for a single row
  private ExprNode compile(Term term, boolean once) {
    int source = once ? NO_COLUMN : source(term);
    if (!once && source == NO_COLUMN) {
      return new Broadcast(term.type(), compile(term, true));
    }
    if (source >= 0 && onlyColumn == null && suitsDictionary(term)) {
      return overDictionary(term, source);
    }

    return switch (term) {
      case Term.Aggregate _, Term.Window _, Term.Deferred _ ->
          throw new IllegalArgumentException(term + " is not among the inputs");
      case Term.Column _ -> onlyColumn != null ? onlyColumn : inputs.node(source(term), true);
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
      case Term.Let let -> let(let, once);
      case Term.Subject _ -> Objects.requireNonNull(subject);
      case Term.Call call -> CallNodes.of(call, compileAll(call.operands(), once), parameters);
      case Term.Cast cast -> CastNode.of(cast, compile(cast.operand(), once));
      case Term.Case branches ->
          new ChoiceNode(term.type(), compileAll(branches.operands(), once), true, parameters);
      case Term.Coalesce coalesce ->
          new ChoiceNode(term.type(), compileAll(coalesce.operands(), once), false, parameters);
    };
  }

  private boolean suitsDictionary(Term term) {
    Shape shape = term.type().shape();
    return !(term instanceof Term.Column)
        && dictionaryNodes < MAX_DICTIONARY_NODES
        && (shape == Shape.BITS || shape == Shape.FIXED || shape == Shape.VIEWS);
  }

  private ExprNode overDictionary(Term term, int position) {
    dictionaryNodes++;
    LetNode.Subject column = new LetNode.Subject();
    onlyColumn = column;
    ExprNode body = compile(term, false);
    onlyColumn = null;
    return new DictionaryNode(term, inputs.node(position, false), column, body, parameters);
  }

  private ExprNode let(Term.Let let, boolean once) {
    ExprNode value = compile(let.subject(), once);
    LetNode.Subject outer = subject;
    LetNode.Subject inner = new LetNode.Subject();
    subject = inner;
    ExprNode body = compile(let.body(), once);
    subject = outer;
    return new LetNode(value, inner, body);
  }

  private ExprNode[] compileAll(List<Term> terms, boolean once) {
    ExprNode[] nodes = new ExprNode[terms.size()];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = compile(terms.get(i), once);
    }
    return nodes;
  }

  private ExprNode arithmetic(Term written, Term.Arithmetic term, boolean once) {
    boolean floats = term.type().isFloat();
    ExprNode left = compile(floats ? withoutCast(term.left()) : term.left(), once);
    ExprNode right = compile(floats ? withoutCast(term.right()) : term.right(), once);
    return floats
        ? new FloatArithmetic(term, left, right)
        : new ExactArithmetic(written, term, left, right);
  }

  private static Term withoutCast(Term operand) {
    return operand instanceof Term.Cast cast && FloatArithmetic.converts(cast)
        ? cast.operand()
        : operand;
  }

  /// A subtraction from zero, which for floats is the negative zero, so that zeros change sign too.
  private static Term.Arithmetic negation(Term.Negate term) {
    Type type = term.type();
    Term zero =
        new Term.Literal(
            type,
            type.isFloat() ? new LiteralValue.Real(-0.0) : new LiteralValue.Exact(BigDecimal.ZERO));
    return new Term.Arithmetic(Operator.SUBTRACT, zero, term.operand(), type);
  }
}
