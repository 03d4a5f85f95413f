package dev.eddy.exec.live;

import dev.eddy.table.rows.Endings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/// Chooses the files to merge. Files of one partition fall into *tiers* by their rows, and a tier
/// is merged once it has enough, so each row is rewritten a few times in all. One thread at a time.
final class CompactionPolicy {
  /// Files with fewer rows are in the lowest tier.
  private static final int SMALL_ROWS = 4096;

  private static final long MOST_BYTES = 1L << 30;
  private static final long MOST_ROWS = 64 << 20;

  /// A tier with so many files holds up sealing, and so in the end the writer.
  private static final int CROWD = 32;

  /// @param rows those that still stand for their keys
  private record Sized(LiveFile file, long rows) {
    long bytes() {
      return (long)
          ((double) file.entry.byteSize() * (double) rows / (double) file.entry.rowCount());
    }
  }

  /// A table with a key has a lower one, since each file costs a lookup a probe.
  private final int fanIn;

  private final boolean isKeyed;
  private long mostRows;
  private int mostFiles;
  private boolean crowded;

  CompactionPolicy(LiveContext table) {
    isKeyed = table.key != null;
    fanIn = isKeyed ? 4 : 8;
    mostFiles = 2 * fanIn;
    // An index is sorted in memory.
    mostRows =
        table.key == null
            ? MOST_ROWS
            : Math.min(
                MOST_ROWS,
                table.engine.pool.limit() / (table.schema.keyFormat().isWord() ? 256 : 768));
  }

  /// Has later merges be smaller than one that took too much memory. Returns false if they cannot
  /// be.
  boolean shrinkBelow(FileMerge failed) {
    long rows = LiveFile.rowsIn(failed.files);
    boolean can =
        failed.files.size() > 2
            || (isKeyed && failed.files.size() == 2 && rows > SMALL_ROWS && mostRows > SMALL_ROWS);
    mostFiles = Math.max(2, failed.files.size() / 2);
    if (isKeyed) {
      mostRows = Math.max(Math.min(mostRows, rows) / 2, SMALL_ROWS);
    }
    return can;
  }

  /// Whether the file that these make is likely to stay: it is large, or its partition has ended.
  /// The files of a table with a key never stay.
  boolean isLast(List<LiveFile> files, Generation generation) {
    return !isKeyed
        && (LiveFile.rowsIn(files) > mostRows / 4
            || files.getFirst().entry.partition() < generation.files().getLast().entry.partition());
  }

  /// As of the last [#choose].
  boolean isCrowded() {
    return crowded;
  }

  /// The smallest merge that is due, in the order of the table; or no files.
  ///
  /// @param busy the files that are being merged
  List<LiveFile> choose(Generation generation, Set<LiveFile> busy) {
    SortedMap<Long, List<Sized>> partitions = new TreeMap<>();
    Endings endings = generation.endings();
    long start = 0;
    for (LiveFile file : generation.files()) {
      long end = start + file.entry.rowCount();
      if (!busy.contains(file)) {
        long rows = end - start - (endings == null ? 0 : endings.countSuperseded(start, end));
        partitions
            .computeIfAbsent(file.entry.partition(), _ -> new ArrayList<>())
            .add(new Sized(file, rows));
      }
      start = end;
    }
    crowded = false;
    List<List<Sized>> due = new ArrayList<>();
    for (List<Sized> files : partitions.values()) {
      files.sort(Comparator.comparingLong(Sized::rows));
      due.add(
          fitting(
              files.stream().filter(each -> 2 * each.rows < each.file.entry.rowCount()).toList(),
              1));
      addTiers(files, due);
      if (files.getFirst().file.entry.partition()
          < generation.files().getLast().entry.partition()) {
        due.add(remnants(files));
      }
    }
    Set<LiveFile> chosen =
        due.stream()
            .filter(files -> !files.isEmpty())
            .min(Comparator.comparingLong(files -> files.stream().mapToLong(Sized::rows).sum()))
            .orElse(List.of())
            .stream()
            .map(Sized::file)
            .collect(Collectors.toSet());
    return generation.files().stream().filter(chosen::contains).toList();
  }

  private void addTiers(List<Sized> files, List<List<Sized>> due) {
    for (List<Sized> tier :
        files.stream().collect(Collectors.groupingBy(each -> tierOf(each.rows))).values()) {
      if (tier.size() >= fanIn) {
        List<Sized> merge = fitting(tier, 2);
        due.add(merge);
        crowded |= tier.size() >= CROWD && !merge.isEmpty();
      }
    }
  }

  private int tierOf(long rows) {
    int tier = 0;
    for (long bound = SMALL_ROWS; rows >= bound; bound *= fanIn) {
      tier++;
    }
    return tier;
  }

  /// An older partition gets few new rows, so its tiers would never fill. Its files are merged if
  /// the largest does not dwarf the rest.
  private List<Sized> remnants(List<Sized> files) {
    List<Sized> merge = fitting(files, 2);
    while (merge.size() >= 2
        && 3 * merge.getLast().rows
            > 2 * merge.stream().mapToLong(Sized::rows).sum() + SMALL_ROWS) {
      merge = merge.subList(0, merge.size() - 1);
    }
    return merge.size() >= 2 ? merge : List.of();
  }

  /// As many of the first files as one merge can take; or none, if that is fewer than `least`.
  private List<Sized> fitting(List<Sized> files, int least) {
    int count = 0;
    for (long rows = 0, bytes = 0; count < Math.min(files.size(), mostFiles); count++) {
      rows += files.get(count).rows;
      bytes += files.get(count).bytes();
      if (count > 0 && (rows > mostRows || bytes > MOST_BYTES)) {
        break;
      }
    }
    return count < least ? List.of() : files.subList(0, count);
  }
}
