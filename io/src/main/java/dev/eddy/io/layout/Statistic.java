package dev.eddy.io.layout;

import dev.eddy.data.DataType;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;

/// The columns of a zone map that Eddy uses. A null in any of them proves nothing.
public enum Statistic {
  /// A bound that no value in the zone is below, NaNs apart.
  MIN,
  /// A bound that no value in the zone is above, NaNs apart.
  MAX,
  NULL_COUNT,
  NAN_COUNT,
  /// The exact sum of bools, integers or decimals of up to 18 digits.
  SUM;

  /// Whether it can show that no row of a zone passes a test, or that every row does.
  public boolean prunes() {
    return this != SUM;
  }

  /// The type of this statistic on a column of `type`.
  public Type typeFor(Type type) {
    return (this == SUM ? sumOf(type) : this == MIN || this == MAX ? type : Type.U64).nullable();
  }

  private static Type sumOf(Type type) {
    if (type.kind() == DataType.Kind.DECIMAL) {
      return Type.decimal(Math.min(Type.MAX_PRECISION, type.precision() + 10), type.scale());
    }
    return type.isFloat()
        ? Type.F64
        : type.isUnsigned() || type.shape() == Shape.BITS ? Type.U64 : Type.I64;
  }
}
