package dev.eddy.format;

import dev.eddy.Eddy;
import dev.eddy.Table;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.arrays.ArrayTree;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.tables.LayoutTree;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/// An engine for each test, and tables over hand-built files.
abstract class SampleFiles {
  final Eddy eddy = Eddy.create();

  /// With assertions on, this fails if any buffer has leaked.
  @AfterEach
  void closeEngine() {
    eddy.close();
  }

  static List<Object> list(Object... values) {
    return Arrays.asList(values);
  }

  static byte[] file(Type type, LayoutTree column) {
    return LayoutTree.struct(column).file(Values.struct(List.of("x"), type));
  }

  final Table open(byte[] file) {
    return eddy.open(MemorySegment.ofArray(file));
  }

  /// A table of one column, named `x`.
  final Table open(Type type, LayoutTree column) {
    return open(file(type, column));
  }

  final Table open(Type type, long rows, ArrayTree array) {
    return open(type, LayoutTree.flat(rows, array));
  }

  /// A zone table of one zone.
  static LayoutTree zone(List<Type> types, Object... statistics) {
    Type type = Type.struct(new Fields(Collections.nCopies(types.size(), "statistic"), types));
    return LayoutTree.plain(type, List.of(list(statistics)));
  }
}
