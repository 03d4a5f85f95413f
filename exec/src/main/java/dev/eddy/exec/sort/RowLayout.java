package dev.eddy.exec.sort;

import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Term;
import java.util.Arrays;
import java.util.List;

/// How a sort's columns are cut into *planes*: arrays with 1, 2, 4 or 8 bytes for each row. Moving
/// rows then needs no knowledge of their types. Immutable.
///
/// A string view or a wide decimal has a plane for each of its words. A bool has a byte. A nested
/// value stays where it was first copied, and its plane has its number. Each column ends with a
/// *null plane*, which has 1 for a null and otherwise 0. The last plane has the row numbers.
final class RowLayout {
  private final List<Type> types;
  private final int[] firstPlanes;
  private final int[] widths;

  RowLayout(List<Term.Column> columns) {
    types = columns.stream().map(Term::type).toList();
    firstPlanes = new int[types.size() + 1];
    for (int column = 0; column < types.size(); column++) {
      firstPlanes[column + 1] = firstPlanes[column] + valuePlanes(types.get(column)) + 1;
    }
    widths = new int[rowNumberPlane() + 1];
    for (int column = 0; column < types.size(); column++) {
      Arrays.fill(widths, firstPlane(column), nullPlane(column), planeWidth(types.get(column)));
      widths[nullPlane(column)] = 1;
    }
    widths[rowNumberPlane()] = 8;
  }

  static boolean isNested(Type type) {
    return switch (type.shape()) {
      case NULLS, BITS, FIXED, VIEWS -> false;
      case STRUCT, LIST, FIXED_LIST -> true;
    };
  }

  private static int valuePlanes(Type type) {
    return switch (type.shape()) {
      case NULLS -> 0;
      case FIXED, VIEWS -> Math.ceilDiv(type.width(), 8);
      case BITS, STRUCT, LIST, FIXED_LIST -> 1;
    };
  }

  private static int planeWidth(Type type) {
    return isNested(type) ? 4 : Math.clamp(type.width(), 1, 8);
  }

  int columnCount() {
    return types.size();
  }

  Type type(int column) {
    return types.get(column);
  }

  boolean hasNestedColumn() {
    return types.stream().anyMatch(RowLayout::isNested);
  }

  int firstPlane(int column) {
    return firstPlanes[column];
  }

  int nullPlane(int column) {
    return firstPlanes[column + 1] - 1;
  }

  int rowNumberPlane() {
    return firstPlanes[types.size()];
  }

  int planeCount() {
    return widths.length;
  }

  int width(int plane) {
    return widths[plane];
  }

  /// The bytes of one row in all planes.
  int rowBytes() {
    int bytes = 0;
    for (int width : widths) {
      bytes += width;
    }
    return bytes;
  }
}
