package dev.eddy.encodings.wire;

import dev.eddy.memory.Span;
import dev.eddy.memory.type.Type;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Makes extension types from their id, storage and metadata.
public final class Extensions {
  /// By the number that the format gives each.
  public static final List<TimeUnit> UNITS =
      List.of(
          TimeUnit.NANOSECONDS,
          TimeUnit.MICROSECONDS,
          TimeUnit.MILLISECONDS,
          TimeUnit.SECONDS,
          TimeUnit.DAYS);

  private Extensions() {}

  /// One that Eddy does not know reads as its storage.
  ///
  /// @throws IllegalArgumentException if its unit does not suit it
  public static Type type(String id, Type storage, Span metadata) {
    Type known =
        switch (id) {
          case "vortex.date" -> Type.date(unit(metadata));
          case "vortex.time" -> Type.time(unit(metadata));
          case "vortex.timestamp" -> Type.timestamp(unit(metadata), zone(metadata));
          case "vortex.uuid" -> Type.UUID;
          default -> null;
        };
    if (known == null) {
      return Type.opaque(
          new Type.Extension(
              id, HexFormat.of().formatHex(metadata.toArray(0, (int) metadata.length())), storage));
    }
    Type type = known.withNullability(storage.isNullable());
    if (!storage.equals(type.storage())) {
      throw Corrupt.because(type + " cannot be stored as " + storage);
    }
    return type;
  }

  private static TimeUnit unit(Span metadata) {
    int unit = metadata.length() == 0 ? -1 : metadata.getByte(0);
    Corrupt.unless(unit >= 0 && unit < UNITS.size(), "a date or time has no known unit");
    return UNITS.get(unit);
  }

  private static @Nullable String zone(Span metadata) {
    int length = metadata.length() < 3 ? -1 : Short.toUnsignedInt(metadata.getShort(1));
    Corrupt.unless(
        length >= 0 && 3 + length <= metadata.length(), "a timestamp's zone is cut short");
    return length == 0 ? null : Proto.text(new Span().wrap(metadata, 3, length));
  }
}
