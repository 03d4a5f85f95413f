package dev.eddy.data;

import dev.eddy.memory.batch.NumberViews;
import java.math.BigDecimal;

/// Decimals of any precision.
public sealed interface DecimalColumn extends Column permits NumberViews.Decimals {
  /// 64 bits of the unscaled value, which is a 256-bit two's-complement integer. Word 0 is the
  /// least significant, and word 3 the most.
  long unscaledWord(int row, int word);

  /// Allocates.
  BigDecimal getBigDecimal(int row);
}
