package dev.eddy.memory.time;

import dev.eddy.error.BadQueryException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/// A time zone's offsets from UTC, as tables that are searched without garbage. Immutable.
public final class ZoneOffsets {
  /// The calendar repeats every 400 years, weekdays included. So do a zone's rules, once its listed
  /// changes are over. The tables therefore end with one such cycle.
  private static final long CYCLE_START = CivilDate.epochDay(2100, 1, 1) * CivilDate.DAY_SECONDS;

  private static final long CYCLE_END = CivilDate.epochDay(2500, 1, 1) * CivilDate.DAY_SECONDS;

  private static final Map<String, String> IDS = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private static final Map<String, ZoneOffsets> KNOWN = new ConcurrentHashMap<>();

  static {
    for (String id : ZoneId.getAvailableZoneIds()) {
      IDS.put(id, id);
    }
    // The JDK lists these three apart from the rest of the IANA database.
    for (String id : List.of("EST", "MST", "HST")) {
      IDS.put(id, ZoneId.of(id, ZoneId.SHORT_IDS).getId());
    }
    for (int hours = -14; hours <= 14; hours++) {
      String id = (hours < 0 ? "UTC" : "UTC+") + hours;
      IDS.put(id, id);
    }
  }

  // When each change happens: in UTC, and by the clock that it starts.
  private final long[] instants;
  private final long[] localTimes;

  /// The offset before each change, and then that after the last.
  private final int[] offsets;

  private ZoneOffsets(ZoneRules rules) {
    List<ZoneOffsetTransition> changes = new ArrayList<>();
    for (ZoneOffsetTransition change = rules.nextTransition(Instant.MIN);
        change != null && change.toEpochSecond() < CYCLE_END;
        change = rules.nextTransition(change.getInstant())) {
      changes.add(change);
    }
    instants = new long[changes.size()];
    localTimes = new long[changes.size()];
    offsets = new int[changes.size() + 1];
    offsets[0] = rules.getOffset(Instant.MIN).getTotalSeconds();
    for (int i = 0; i < instants.length; i++) {
      offsets[i + 1] = changes.get(i).getOffsetAfter().getTotalSeconds();
      instants[i] = changes.get(i).toEpochSecond();
      localTimes[i] = instants[i] + offsets[i + 1];
    }
  }

  /// As [#named], for `java.time`. It also takes an offset such as `+02:00`, as Arrow's files have.
  static ZoneId idOf(String name) {
    return ZoneId.of(IDS.getOrDefault(name, name));
  }

  /// The zone of an IANA name in any letter case, or of one such as `UTC+3`.
  ///
  /// @throws BadQueryException if there is none
  public static ZoneOffsets named(String name) {
    String id = IDS.get(name);
    if (id == null) {
      throw new BadQueryException(
          "unknown time zone. Expected a name such as 'Europe/Paris' or 'UTC+3'");
    }
    return KNOWN.computeIfAbsent(id, key -> new ZoneOffsets(ZoneId.of(key).getRules()));
  }

  /// The seconds by which the zone is ahead of UTC at an instant.
  public int atInstant(long epochSecond) {
    return search(instants, epochSecond);
  }

  /// The same at a local time. One that was skipped takes the offset before the change, and one
  /// that happened twice takes the offset after.
  public int atLocalTime(long localSecond) {
    return search(localTimes, localSecond);
  }

  private int search(long[] changes, long second) {
    long folded =
        second < CYCLE_END
            ? second
            : CYCLE_START + (second - CYCLE_START) % (CYCLE_END - CYCLE_START);
    int found = Arrays.binarySearch(changes, folded);
    return offsets[found >= 0 ? found + 1 : -found - 1];
  }
}
