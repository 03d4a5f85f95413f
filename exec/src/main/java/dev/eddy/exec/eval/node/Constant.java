package dev.eddy.exec.eval.node;

import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.BadQueryException;
import dev.eddy.exec.eval.parameter.Scalar;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.Views;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TypeRules;
import org.jspecify.annotations.Nullable;

/// A literal or a parameter, as a single row of its type.
public final class Constant extends ExprNode {
  private final Term term;
  private final Scalar value;
  private final @Nullable FixedPoint fixedPoint;
  private final MutableInteger number = new MutableInteger();

  public Constant(Term term, Scalar value) {
    this.term = term;
    this.value = value;
    fixedPoint = FixedPoint.isExact(term.type()) ? new FixedPoint(term.type()) : null;
  }

  @Override
  public Vector evaluate(Mask reached, Workspace w) {
    Scratch scratch = w.scratch();
    Type type = term.type();
    if (value.isNull() || reached.isEmpty()) {
      return Vectors.nulls(type, 1, scratch);
    }
    if (type.shape() == Shape.NULLS) {
      // A parameter of any type, of which only IS NULL asks anything.
      return scratch.vector(type, 1);
    }
    if (TypeRules.isList(type)) {
      return floatList(type, scratch);
    }
    Vector result = ResultVectors.allocate(type, 1, scratch);
    boolean fits = true;
    if (fixedPoint != null) {
      fits = value.floor(fixedPoint, number) && fixedPoint.store(number, result, 0);
    } else if (type.isFloat()) {
      fits = Doubles.store(value.toDouble(number), result, 0);
    } else {
      Span bytes = value.bytes(scratch);
      Views.set(result.data(), 0, bytes, 0, 0, (int) bytes.length());
      result.addBuffer(bytes);
    }
    if (!fits) {
      String name = TypeNames.of(type);
      throw new BadQueryException(
          term instanceof Term.Parameter parameter
              ? "the value of parameter "
                  + parameter.index()
                  + " does not fit its type, "
                  + name
                  + ". Give it another with CAST(? AS type)"
              : Sql.brief(term) + " is out of range for " + name);
    }
    return result;
  }

  private Vector floatList(Type type, Scratch scratch) {
    Span floats = value.bytes(scratch);
    int size = (int) floats.length() / type.element().width();
    Vector list = ResultVectors.emptyLists(type, 1, scratch);
    ResultVectors.setList(list, 0, 0, size);
    return list.addChild(scratch.vector(type.element(), size).setData(floats));
  }
}
