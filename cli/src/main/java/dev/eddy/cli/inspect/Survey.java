package dev.eddy.cli.inspect;

import dev.eddy.cli.text.Units;
import dev.eddy.encodings.array.SerializedArray;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.LimitReachedException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.io.cache.Segment;
import dev.eddy.io.file.VortexFile;
import dev.eddy.io.layout.ChunkedLayout;
import dev.eddy.io.layout.DictLayout;
import dev.eddy.io.layout.FlatLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.ListLayout;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.io.layout.ZonedLayout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Walks a file's layout tree, and notes where its bytes go and which encodings its segments use. A
/// part that cannot be read is noted as such, and the walk goes on.
final class Survey {
  /// What one top-level column takes up. `bytes` is 0 where columns share segments.
  static final class ColumnUse {
    long bytes;
    boolean unreadable;
    final Set<String> encodings = new LinkedHashSet<>();
  }

  final Outline outline = new Outline("", "");
  final List<ColumnUse> columns = new ArrayList<>();

  /// For each encoding, the number of segments that use it, zone maps aside.
  final Map<String, Integer> encodings = new LinkedHashMap<>();

  long dataBytes;
  long zoneMapBytes;

  /// The first sign of corruption.
  @Nullable String damage;

  private final VortexFile file;
  private final Set<Layout> visited = new HashSet<>();
  private @Nullable ColumnUse column;
  private boolean inZoneMap;

  /// Call this inside [VortexFile#readMetadata].
  Survey(VortexFile file) {
    this.file = file;
    for (int i = 0; i < file.type().fields().size(); i++) {
      columns.add(new ColumnUse());
    }
    visit(outline, "root", file.root());
  }

  private void visit(Outline parent, String role, Layout layout) {
    // A node may have many parents, and unfolding those could take for ever.
    if (!visited.add(layout)) {
      parent.add(role, name(layout.id()) + ", shared with another parent", 0, 0);
      return;
    }
    if (layout instanceof FlatLayout flat) {
      visitSegment(parent, role, flat);
      return;
    }
    String zones =
        layout instanceof ZonedLayout zoned && zoned.zoneLength() > 0
            ? " every " + Units.count(zoned.zoneLength(), "row")
            : "";
    Outline line = parent.add(role, name(layout.id()) + zones, 0, 0);
    if (layout instanceof StructLayout struct) {
      visitFields(line, struct);
    } else if (layout instanceof ChunkedLayout chunked) {
      for (int i = 0; i < chunked.chunkCount(); i++) {
        visit(line, "chunks", chunked.chunk(i));
      }
    } else if (layout instanceof ListLayout list) {
      visitValidity(line, list);
      visit(line, "offsets", list.offsets());
      visit(line, "elements", list.elements());
    } else if (layout instanceof DictLayout dict) {
      note(layout.id());
      visit(line, "values", dict.values());
      visit(line, "codes", dict.codes());
    } else if (layout instanceof ZonedLayout zoned) {
      visit(line, "data", zoned.data());
      visitZones(line, zoned.zones());
    }
  }

  private void visitZones(Outline line, @Nullable Layout zones) {
    if (zones == null) {
      line.add("zones", "not understood, so never used to prune", 0, 0);
      return;
    }
    boolean outer = inZoneMap;
    inZoneMap = true;
    visit(line, "zones", zones);
    inZoneMap = outer;
  }

  private void visitValidity(Outline line, Layout parent) {
    Layout validity = parent.validity();
    if (validity != null) {
      visit(line, "(validity)", validity);
    }
  }

  private void visitFields(Outline line, StructLayout struct) {
    visitValidity(line, struct);
    ColumnUse outer = column;
    boolean topLevel = outer == null && !inZoneMap && struct.type().equals(file.type());
    for (int i = 0; i < struct.type().fields().size(); i++) {
      String name = Inspection.label(struct.type().fields().name(i));
      column = topLevel ? columns.get(i) : outer;
      try {
        visit(line, name, struct.field(i));
      } catch (UnsupportedException
          | CorruptFileException
          | LimitReachedException
          | IndexOutOfBoundsException e) {
        line.add(name, problem(e), 0, 0);
      }
    }
    column = outer;
  }

  private void visitSegment(Outline parent, String role, FlatLayout flat) {
    // A zone map's cascade is long, and says nothing about the data.
    String what = inZoneMap ? "flat" : describe(flat);
    int bytes = flat.segment().length();
    parent.add(role, what, flat.rowCount(), bytes);
    zoneMapBytes += inZoneMap ? bytes : 0;
    dataBytes += inZoneMap ? 0 : bytes;
    if (column != null) {
      column.bytes += bytes;
    }
  }

  private String describe(FlatLayout flat) {
    String what = "flat";
    Segment segment = null;
    try {
      segment = file.store().readNow(flat.segment());
      SerializedArray array = flat.serialized(segment.bytes());
      String cascade = array.describe();
      what += ", " + name(cascade);
      for (String id : new LinkedHashSet<>(List.of(cascade.split("[(), ]+")))) {
        encodings.merge(id, 1, Integer::sum);
        note(id);
      }
      array.parse(flat.type(), (int) flat.rowCount());
      return what;
    } catch (UnsupportedException
        | CorruptFileException
        | LimitReachedException
        | IndexOutOfBoundsException e) {
      return what + "; " + problem(e);
    } finally {
      if (segment != null) {
        segment.release();
      }
    }
  }

  private void note(String encoding) {
    if (column != null && !inZoneMap) {
      column.encodings.add(name(encoding));
    }
  }

  private String problem(RuntimeException failure) {
    if (column != null) {
      column.unreadable = true;
    }
    if (failure instanceof UnsupportedException || failure instanceof LimitReachedException) {
      return "unsupported: " + failure.getMessage();
    }
    damage = damage == null ? failure.getMessage() : damage;
    return "corrupt: " + failure.getMessage();
  }

  /// Drops the prefixes that all of Vortex's own ids have.
  private static String name(String ids) {
    return ids.replace("vortex.", "").replace("fastlanes.", "");
  }
}
