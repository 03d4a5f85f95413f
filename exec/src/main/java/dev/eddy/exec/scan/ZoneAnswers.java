package dev.eddy.exec.scan;

import dev.eddy.exec.rows.TableInput;
import dev.eddy.exec.scan.column.ColumnNode;
import dev.eddy.exec.scan.column.Proof;
import dev.eddy.exec.scan.column.ScanContext;
import dev.eddy.exec.scan.column.Zone;
import dev.eddy.table.PartList;
import java.util.Arrays;

/// Adds whole zones to a sink from their statistics, so that their rows need not be read.
final class ZoneAnswers {
  static final long WAITING = -1;

  private final ScanContext context;
  private final ZoneSink sink;
  private final TableInput input;
  private final ColumnNode<PartList>[] columns;
  private final Zone[] zones;

  ZoneAnswers(
      ZoneSink sink, ColumnNode<PartList>[] columns, TableInput input, ScanContext context) {
    this.context = context;
    this.sink = sink;
    this.input = input;
    this.columns = columns;
    zones = new Zone[columns.length];
    Arrays.setAll(zones, _ -> new Zone());
    sink.declareNeeds(zones);
  }

  private Zone.Search find(int column, long begin, long room) {
    Zone zone = zones[column];
    Zone.Search search = columns[column].findZone(input.parts(), begin, zone.withRoom(room));
    if (search == Zone.Search.FOUND && zone.lacksSums() && zone.rows() > 1) {
      // The sums of whole files cannot be trusted, but those of their zones can.
      search =
          columns[column].findZone(
              input.parts(), begin, zone.withRoom(Math.min(room, zone.rows() - 1)));
    }
    return search == Zone.Search.FOUND && zone.lacksSums() ? Zone.Search.ABSENT : search;
  }

  /// Adds the first rows of a run in which every row passes the filter, and returns how many, or
  /// [#WAITING]. With 0, it shortens the run to what must be read before it is worth asking again.
  long absorb(long generation, long begin, Proof run) {
    context.pins().focus(generation, begin);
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
    if (whole && sink.acceptZones(zones, rows)) {
      return rows;
    }
    run.shortenTo(rows);
    return 0;
  }
}
