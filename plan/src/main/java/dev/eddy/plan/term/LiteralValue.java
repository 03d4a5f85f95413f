package dev.eddy.plan.term;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;

/// The value of a literal that is not null.
public sealed interface LiteralValue {
  enum Bool implements LiteralValue {
    FALSE,
    TRUE
  }

  /// A number of any type, or the seconds of a date, a time or a timestamp.
  record Exact(BigDecimal number) implements LiteralValue {}

  /// A float that no BigDecimal stands for: NaN, an infinity, or a zero with its sign.
  record Real(double number) implements LiteralValue {}

  /// A value that is compared and stored as bytes.
  sealed interface ByteString extends LiteralValue {
    byte[] bytes();
  }

  record Text(String text) implements ByteString {
    @Override
    public byte[] bytes() {
      return text.getBytes(StandardCharsets.UTF_8);
    }
  }

  /// @param hex two upper-case digits for each byte, so that equal values make equal records
  record Binary(String hex) implements ByteString {
    @Override
    public byte[] bytes() {
      return HexFormat.of().parseHex(hex);
    }
  }

  record Uuid(UUID uuid) implements ByteString {
    @Override
    public byte[] bytes() {
      return ByteBuffer.allocate(16)
          .putLong(uuid.getMostSignificantBits())
          .putLong(uuid.getLeastSignificantBits())
          .array();
    }
  }
}
