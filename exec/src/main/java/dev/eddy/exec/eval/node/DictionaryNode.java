package dev.eddy.exec.eval.node;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.exec.eval.parameter.Parameters;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import org.jspecify.annotations.Nullable;

/// A term of one column. Where that comes as a dictionary, the term is computed once for each
/// value, and the results serve every batch of the execution that has the same dictionary.
public final class DictionaryNode extends ExprNode {
  /// The values are computed once the rows seen are one for each so many of them.
  private static final int VALUES_PER_ROW = 4;

  /// The most values times parts of the term that one step may take on.
  private static final long MAX_WORK = 1 << 21;

  private final Type type;
  private final ExprNode column;
  private final LetNode.Subject subject;
  private final ExprNode body;
  private final Parameters parameters;
  private final boolean strict;
  private final VectorBuilder builder;

  /// The largest dictionary worth computing; 0 once that has failed.
  private long mostValues;

  private @Nullable Object dictionary;
  private long execution;
  private long rowsSeen;
  private @Nullable Vector results;

  /// @param column yields a flat vector or a dictionary
  /// @param subject the node through which `body` reads the column
  public DictionaryNode(
      Term term, ExprNode column, LetNode.Subject subject, ExprNode body, Parameters parameters) {
    type = term.type();
    this.column = column;
    this.subject = subject;
    this.body = body;
    this.parameters = parameters;
    strict = Terms.isNullStrict(term);
    mostValues = MAX_WORK / Terms.size(term);
    builder = new VectorBuilder(parameters.memory(), type);
    parameters.onRelease(this::release);
  }

  private void release() {
    dictionary = null;
    results = null;
    builder.release();
  }

  @Override
  public Vector evaluate(Mask reached, Workspace w) {
    return Vectors.flatten(evaluateUnexpanded(reached, w), w);
  }

  @Override
  public Vector evaluateUnexpanded(Mask reached, Workspace w) {
    Vector input = column.evaluate(reached, w);
    Rows codes = input.codes();
    Vector values =
        codes != null && (strict || input.validity() == null) ? resultsFor(input, w) : null;
    if (codes == null || values == null) {
      subject.set(Vectors.flatten(input, w));
      return body.evaluate(reached, w);
    }
    return w.scratch()
        .vector(type, input.length())
        .setDictionary(codes, values, requireNonNull(dictionary))
        .setValidity(input.validity());
  }

  @SuppressWarnings("ReferenceEquality") // Dictionaries are told apart by identity.
  private @Nullable Vector resultsFor(Vector input, Workspace w) {
    if (input.dictionary() != dictionary || execution != parameters.executions()) {
      dictionary = input.dictionary();
      execution = parameters.executions();
      rowsSeen = 0;
      results = null;
    }
    rowsSeen += input.length();
    int size = input.child(0).length();
    if (results == null && size <= Math.min(mostValues, VALUES_PER_ROW * rowsSeen)) {
      compute(input.child(0), w);
    }
    return results;
  }

  private void compute(Vector values, Workspace w) {
    int mark = w.scratch().mark();
    try {
      subject.set(values);
      builder.clear();
      builder.append(
          body.evaluate(w.scratch().mask(values.length()).fill(true), w), 0, values.length());
      results = builder.vector();
    } catch (BadQueryException | LimitReachedException e) {
      // No row need have the value that failed. Trying again would make garbage each time.
      mostValues = 0;
      builder.release();
    } finally {
      w.scratch().rewind(mark);
    }
  }
}
