package dev.eddy.exec.pipeline;

import dev.eddy.exec.Worker;
import dev.eddy.exec.aggregate.GroupTable;
import dev.eddy.exec.node.Node;
import dev.eddy.exec.node.Proof;
import dev.eddy.exec.node.Zone;
import dev.eddy.io.layout.Layout;
import java.util.Arrays;

/// Adds whole zones to an aggregate from their statistics, so that their rows need not be read.
final class ZoneAnswers {
  static final long WAITING = -1;

  private final Worker worker;
  private final GroupTable groups;
  private final Layout root;
  private final Node[] columns;
  private final Zone[] zones;

  /// `columns` are the inputs of `groups`, which [GroupTable#isSummable].
  ZoneAnswers(GroupTable groups, Node[] columns, Layout root, Worker worker) {
    this.worker = worker;
    this.groups = groups;
    this.root = root;
    this.columns = columns;
    zones = new Zone[columns.length];
    Arrays.setAll(zones, _ -> new Zone());
    groups.declareNeeds(zones);
  }

  private Zone.Search find(int column, long begin, long room) {
    Zone zone = zones[column];
    Zone.Search search = columns[column].findZone(root, begin, zone.withRoom(room));
    if (search == Zone.Search.FOUND && zone.lacksSums() && zone.rows() > 1) {
      // The sums of whole files cannot be trusted, but those of their zones can.
      search =
          columns[column].findZone(root, begin, zone.withRoom(Math.min(room, zone.rows() - 1)));
    }
    return search == Zone.Search.FOUND && zone.lacksSums() ? Zone.Search.ABSENT : search;
  }

  /// Adds the first rows of a run in which every row passes the filter, and returns how many, or
  /// [#WAITING]. With 0, it shortens the run to what must be read before it is worth asking again.
  long absorb(long generation, long begin, Proof run) {
    worker.cache().focus(generation, begin);
    long rows = run.rows();
    // The second round lets a column with larger zones offer one as small as the others'.
    for (int round = 0; round < 2 && columns.length > 0; round++) {
      long room = Math.min(rows, run.rows());
      boolean waiting = false;
      rows = Long.MAX_VALUE;
      for (int i = 0; i < columns.length; i++) {
        Zone.Search search =
            round == 0 || zones[i].rowsLeft() > room ? find(i, begin, room) : Zone.Search.FOUND;
        if (search == Zone.Search.ABSENT) {
          return 0;
        }
        waiting |= search == Zone.Search.WAITING;
        rows = Math.min(rows, zones[i].rowsLeft());
      }
      if (waiting) {
        return WAITING;
      }
    }
    boolean whole = rows <= run.rows();
    for (Zone zone : zones) {
      whole &= zone.rows() == rows && zone.rowsLeft() == rows;
    }
    if (whole && groups.add(zones, rows, worker.workspace())) {
      return rows;
    }
    run.shortenTo(rows);
    return 0;
  }
}
