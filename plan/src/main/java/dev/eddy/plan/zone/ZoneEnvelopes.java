package dev.eddy.plan.zone;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.predicate.Keys;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.io.layout.Statistic;
import dev.eddy.io.layout.ZonedLayout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.vector.Vector;
import dev.eddy.memory.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/// Bounds on groups of 16, 256, 4,096 and more zones, with which a search of sorted or clustered
/// data rules zones out in logarithmic time.
///
/// The lower bounds of all groups form one vector, the smallest groups first, and the upper bounds
/// another. A group's bounds are null if any of its zones has values that its own bounds leave out.
public final class ZoneEnvelopes {
  private static final int LEVEL_BITS = 4;

  private ZoneEnvelopes() {}

  /// Whether a zone map has enough zones to gain from envelopes, and has bounds.
  public static boolean suit(ZonedLayout zoned) {
    return zoned.path(Statistic.MIN) != null
        && zoned.path(Statistic.MAX) != null
        && zoned.rowCount() / zoned.zoneLength() > 2 << LEVEL_BITS;
  }

  /// Whether a walk through `zones` zones enters a group at `zone`.
  public static boolean entersGroup(int zones, int zone, boolean backward) {
    return enters(zones, zone, backward, 1 << LEVEL_BITS);
  }

  private static boolean enters(int zones, int zone, boolean backward, long size) {
    return backward
        ? zone == zones - 1 || ((zone + 1) & (size - 1)) == 0
        : (zone & (size - 1)) == 0;
  }

  /// Appends the `bound`, MIN or MAX, of every group.
  public static void build(
      Statistic bound, ZonedLayout zoned, @Nullable Vector[] statistics, VectorBuilder into) {
    Vector bounds = requireNonNull(statistics[bound.ordinal()]);
    int zones = bounds.length();
    int outward = bound == Statistic.MIN ? -1 : 1;
    for (long size = 1 << LEVEL_BITS; size < zones; size <<= LEVEL_BITS) {
      for (long first = 0; first < zones; first += size) {
        int extreme = -1;
        boolean bounded = true;
        for (int zone = (int) first; bounded && zone < Math.min(first + size, zones); zone++) {
          if (!ZoneProofs.isAllNull(statistics, zone, zoned.rowsInZone(zone))) {
            bounded = ZoneProofs.isBounded(statistics, zone);
            extreme =
                bounded
                        && (extreme < 0
                            || outward * Keys.compare(bounds, zone, bounds, extreme) > 0)
                    ? zone
                    : extreme;
          }
        }
        if (bounded && extreme >= 0) {
          into.append(bounds, extreme, 1);
        } else {
          into.appendNulls(1);
        }
      }
    }
  }

  /// The zones in the largest group that a walk enters at `zone` and in which no row passes; 0 if
  /// there is none.
  public static long ruledOut(
      Predicate predicate, Vector lows, Vector highs, int zones, int zone, boolean backward) {
    long largest = 0;
    int levelStart = 0;
    for (int bits = LEVEL_BITS;
        1L << bits < zones && enters(zones, zone, backward, 1L << bits);
        bits += LEVEL_BITS) {
      int group = levelStart + (zone >>> bits);
      if (lows.isNull(group) || predicate.prove(lows, highs, group) != Verdict.NONE) {
        break;
      }
      largest = backward ? (zone & Mask.lowBits(bits)) + 1 : 1L << bits;
      levelStart += ((zones - 1) >>> bits) + 1;
    }
    return largest;
  }
}
