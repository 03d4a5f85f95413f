package dev.eddy.testkit.arrays;

import dev.eddy.encodings.Encodings;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.SerializedArray;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Limits;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.kernels.KernelHarness;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/// A workspace for tests, and the arrays that they give it.
public final class Harness extends KernelHarness {
  public final Workspace workspace;

  public Harness(Kernels.Mode mode) {
    super(mode);
    workspace = new Workspace(scratch, kernels);
  }

  /// Parses a segment, and points the workspace at it.
  public EncodedArray parse(byte[] segment, List<String> ids, Type type, int length) {
    return new SerializedArray(
            workspace.reading(span(segment)).bytes(), null, ids, Limits.DEFAULT, Encodings::parse)
        .parse(type, length);
  }

  public EncodedArray parse(ArrayTree tree, Type type, int length) {
    List<String> ids = new ArrayList<>();
    return parse(tree.serialize(ids, new Random(0)), ids, type, length);
  }
}
