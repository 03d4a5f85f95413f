package dev.eddy.encodings.encode;

/// The ways to encode a column. Tests force each in turn; users never choose.
public enum Scheme {
  PLAIN(1),
  CONSTANT(1),
  SEQUENCE(1),
  BIT_PACKED(1),
  FRAME_OF_REFERENCE(1),
  ZIGZAG(1.25),
  DICTIONARY(1.2),
  RUN_END(1.25),
  SPARSE(1.5),
  ALP(1.05),
  ALP_RD(1.05),
  FSST(1.1),
  DATE_TIME_PARTS(1.2),
  DECIMAL_PARTS(1),
  ZSTD(1.15);

  /// A scheme that is slower to scan must be this many times smaller to be chosen.
  public final double weight;

  Scheme(double weight) {
    this.weight = weight;
  }
}
