package dev.eddy.exec.eval.parameter;

import dev.eddy.encodings.predicate.Keys;
import dev.eddy.memory.GrowableBuffer;
import dev.eddy.memory.Mask;
import dev.eddy.memory.MemoryAccount;
import dev.eddy.memory.Span;
import dev.eddy.memory.number.Doubles;
import dev.eddy.memory.number.FixedPoint;
import dev.eddy.memory.number.MutableInteger;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import dev.eddy.memory.vector.Views;
import org.jspecify.annotations.Nullable;

/// The values of a parameter that stands for a whole IN list, held as the type that they are tested
/// against. One that the type cannot hold equals no value, and is left out.
public final class ListParameter {
  private final Type type;
  private final @Nullable FixedPoint fixedPoint;
  private final VectorBuilder pending;
  private final VectorBuilder current;
  private final GrowableBuffer staging;
  private final Mask stagedBit = new Mask();
  private final Vector staged = new Vector();
  private final MutableInteger number = new MutableInteger();
  private Vector values = new Vector();

  ListParameter(Type type, MemoryAccount memory) {
    this.type = type;
    fixedPoint = FixedPoint.isExact(type) ? new FixedPoint(type) : null;
    pending = new VectorBuilder(memory, type);
    current = new VectorBuilder(memory, type);
    staging = new GrowableBuffer(memory);
  }

  void clear() {
    pending.clear();
  }

  /// Copies a value that is neither null nor a literal.
  public void add(Scalar value) {
    Span data = staging.reserve(Math.max(type.width(), 8));
    staged.reset(type, 1).setData(data).setBits(stagedBit.wrap(data, 1));
    boolean fits = true;
    if (fixedPoint != null) {
      fits = value.floor(fixedPoint, number) && fixedPoint.store(number, staged, 0);
    } else if (type.isFloat()) {
      double real = value.toDouble(number);
      fits = !Doubles.overflows(real, type.width());
      // Keys and bits map to each other in the same way.
      data.setAt(type.width(), 0, Keys.ofFloatBits(type.width(), Keys.ofFloat(type.width(), real)));
    } else {
      Span bytes = value.borrowed();
      Views.set(data, 0, bytes, 0, 0, (int) bytes.length());
      staged.addBuffer(bytes);
    }
    if (fits) {
      pending.append(staged, 0, 1);
    }
  }

  /// Puts the values added so far into effect.
  void commit() {
    current.clear();
    if (pending.length() > 0) {
      current.append(pending.vector(), 0, pending.length());
    }
    values = current.vector();
  }

  /// The values in effect.
  public Vector values() {
    return values;
  }

  public void release() {
    pending.release();
    current.release();
    staging.release();
  }
}
