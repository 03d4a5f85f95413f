package dev.eddy.plan.scan;

import static java.util.Objects.requireNonNull;

import dev.eddy.io.layout.ChunkedLayout;
import dev.eddy.io.layout.DictLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.ListLayout;
import dev.eddy.io.layout.Statistic;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.io.layout.ZonedLayout;
import dev.eddy.plan.logical.PlanText;
import dev.eddy.plan.logical.Relation;
import dev.eddy.plan.node.ColumnScan;
import dev.eddy.plan.node.Concat;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.node.Extract;
import dev.eddy.plan.node.Field;
import dev.eddy.plan.node.Filter;
import dev.eddy.plan.node.ListPack;
import dev.eddy.plan.node.Pack;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.node.RowIdx;
import dev.eddy.plan.node.SegmentScan;
import dev.eddy.plan.node.Take;
import dev.eddy.plan.node.Zoned;
import dev.eddy.plan.term.Term;
import dev.eddy.table.PartList;
import dev.eddy.table.part.FilePart;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Draws a scan's plan as an indented tree. For a table of one file it goes on into the layouts.
public final class ScanText {
  private final StringBuilder text = new StringBuilder();
  private final PartList parts;
  private final BiFunction<ColumnScan, FilePart, PlanNode> filePlans;

  private ScanText(PartList parts, BiFunction<ColumnScan, FilePart, PlanNode> filePlans) {
    this.parts = parts;
    this.filePlans = filePlans;
  }

  /// @param filePlans gives a file's plan for a column
  public static String of(
      Relation.Scan scan,
      ScanPlan plan,
      PartList parts,
      BiFunction<ColumnScan, FilePart, PlanNode> filePlans) {
    ScanText drawing = new ScanText(parts, filePlans);
    drawing.line(0, heading(scan, parts));
    Layout table = Layout.ofRows(parts.rowCount());
    for (ScanPlan.Conjunct conjunct : plan.conjuncts()) {
      drawing.line(1, "filter " + conjunct.term());
      drawing.filter(2, conjunct.filter(), table, false);
    }
    for (int i = 0; i < plan.columns().size(); i++) {
      Term term = scan.outputs().get(i).term();
      drawing.line(1, "project " + term + ": " + term.type());
      drawing.node(2, "", plan.columns().get(i), table, false);
    }
    return drawing.text.toString();
  }

  private static String heading(Relation.Scan scan, PartList parts) {
    return (scan.reversed() ? "Reverse scan " : "Scan ")
        + parts.name()
        + ", "
        + counted(parts.rowCount(), "row")
        + (scan.wanted().limit() == null ? "" : ", at most " + PlanText.rowsOf(scan.wanted()));
  }

  /// Only the table, the conjuncts and the columns.
  public static String brief(Relation.Scan scan, PartList parts) {
    StringBuilder text = new StringBuilder(heading(scan, parts));
    scan.conjuncts().forEach(conjunct -> text.append("\n  filter ").append(conjunct));
    return scan.outputs().isEmpty()
        ? text.toString()
        : text
            + "\n  project "
            + PlanText.list(scan.outputs().stream().map(Relation.Definition::term).toList());
  }

  private static String counted(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  private void line(int depth, String line) {
    text.repeat("  ", depth).append(line).append('\n');
  }

  private void filter(int depth, Filter filter, Layout root, boolean nested) {
    switch (filter) {
      case Filter.Match match -> {
        boolean named = nested || match.test() == null;
        if (named) {
          line(depth, "Match " + (match.test() == null ? "not null" : match.test()));
        }
        node(named ? depth + 1 : depth, "", match.input(), root, true);
      }
      case Filter.IsTrue isTrue -> node(depth, "", isTrue.input(), root, true);
      case Filter.AllOf all -> compound(depth, "AllOf", all.parts(), root);
      case Filter.AnyOf any -> compound(depth, "AnyOf", any.parts(), root);
      case Filter.Except except -> compound(depth, "Except", List.of(except.filter()), root);
    }
  }

  private void compound(int depth, String name, List<Filter> parts, Layout root) {
    line(depth, name);
    for (Filter part : parts) {
      filter(depth + 1, part, root, true);
    }
  }

  /// `tested` says whether a predicate reaches this node.
  private void node(int depth, String role, PlanNode node, Layout layout, boolean tested) {
    int below = depth + 1;
    switch (node) {
      case SegmentScan scan -> line(depth, role + "SegmentScan " + scan.type());
      case RowIdx _ -> line(depth, role + "RowIdx");

      case ColumnScan scan -> parts(depth, role, scan, tested);
      case Concat concat -> concat(depth, role, concat, (ChunkedLayout) layout, tested);
      case Field field -> {
        line(depth, role + "Field " + field.name());
        validity(below, field.validity(), layout);
        node(below, "", field.value(), ((StructLayout) layout).field(field.number()), tested);
      }
      case Pack pack -> {
        line(depth, role + "Pack");
        validity(below, pack.validity(), layout);
        for (int i = 0; i < pack.fields().size(); i++) {
          node(
              below,
              pack.type().fields().name(i) + ": ",
              pack.fields().get(i),
              ((StructLayout) layout).field(i),
              false);
        }
      }
      case ListPack pack -> {
        ListLayout list = (ListLayout) layout;
        line(depth, role + "ListPack of " + counted(list.elements().rowCount(), "element"));
        validity(below, pack.validity(), list);
        node(below, "offsets: ", pack.offsets(), list.offsets(), false);
        node(below, "elements: ", pack.elements(), list.elements(), false);
      }
      case Extract extract -> {
        line(depth, role + "Extract field " + extract.path());
        node(below, "", extract.structs(), layout, false);
      }
      case Take take -> {
        DictLayout dict = (DictLayout) layout;
        line(
            depth,
            role
                + "Take from "
                + counted(dict.values().rowCount(), "value")
                + (tested ? ", each tested once" : ""));
        node(below, "values: ", take.values(), dict.values(), false);
        node(below, "codes: ", take.codes(), dict.codes(), false);
      }
      case Zoned zoned -> {
        ZonedLayout zones = (ZonedLayout) layout;
        boolean prunes = tested && !zoned.statistics().isEmpty();
        if (prunes) {
          line(
              depth,
              role
                  + "Zoned: "
                  + counted(Math.ceilDiv(zones.rowCount(), zones.zoneLength()), "zone")
                  + ", each judged by "
                  + zoned.statistics().stream()
                      .filter(Statistic::prunes)
                      .map(s -> s.name().toLowerCase(Locale.ROOT))
                      .collect(Collectors.joining(", ")));
        }
        node(prunes ? below : depth, prunes ? "" : role, zoned.data(), zones.data(), tested);
      }
      case Eval eval -> {
        line(depth, role + "Eval " + eval.term());
        for (PlanNode input : eval.children()) {
          node(below, "", input, layout, false);
        }
      }
    }
  }

  /// No file is opened to draw this, so the plans of many files are not shown.
  private void parts(int depth, String role, ColumnScan scan, boolean tested) {
    if (parts.partCount() == 1 && parts.part(0) instanceof FilePart file) {
      node(depth, role, filePlans.apply(scan, file), file.file().root(), tested);
      return;
    }
    boolean stored = parts.column(scan.path()).isStored();
    line(
        depth,
        role
            + "ColumnScan "
            + scan.term()
            + (stored ? " in " : " from the folders of ")
            + counted(parts.partCount(), "file")
            + (stored && tested && scan.isDescribed()
                ? ", each judged by its statistics and then by its zones"
                : ""));
  }

  private void validity(int depth, @Nullable PlanNode validity, Layout parent) {
    if (validity != null) {
      node(depth, "validity: ", validity, requireNonNull(parent.validity()), false);
    }
  }

  /// Each shape is shown once, with the figures of its first chunk.
  private void concat(
      int depth, String role, Concat concat, ChunkedLayout chunked, boolean tested) {
    line(depth, role + "Concat " + counted(chunked.chunkCount(), "chunk"));
    int[] counts = new int[concat.children().size()];
    int[] firsts = new int[counts.length];
    for (int chunk = chunked.chunkCount() - 1; chunk >= 0; chunk--) {
      counts[concat.shapeOf(chunk)]++;
      firsts[concat.shapeOf(chunk)] = chunk;
    }
    for (int shape = 0; shape < counts.length; shape++) {
      node(
          depth + 1,
          counts[shape] + " x ",
          concat.children().get(shape),
          chunked.chunk(firsts[shape]),
          tested);
    }
  }
}
