package dev.eddy.encodings.encode;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One way to encode some values, and a guess at its size.
///
/// @param encoder gives null if the values turn out not to suit it
public record Candidate(Scheme scheme, long bytes, Supplier<@Nullable Encoded> encoder) {
  /// The size, weighed by how slow the scheme is to scan.
  public double cost() {
    return bytes * scheme.weight;
  }
}
