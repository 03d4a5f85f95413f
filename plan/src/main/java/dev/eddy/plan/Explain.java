package dev.eddy.plan;

import static java.util.Objects.requireNonNull;

import dev.eddy.io.layout.ChunkedLayout;
import dev.eddy.io.layout.DictLayout;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.ListLayout;
import dev.eddy.io.layout.Statistic;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.io.layout.ZonedLayout;
import dev.eddy.plan.node.Concat;
import dev.eddy.plan.node.Eval;
import dev.eddy.plan.node.Extract;
import dev.eddy.plan.node.Field;
import dev.eddy.plan.node.FileScan;
import dev.eddy.plan.node.Filter;
import dev.eddy.plan.node.ListPack;
import dev.eddy.plan.node.Pack;
import dev.eddy.plan.node.PlanNode;
import dev.eddy.plan.node.RowIdx;
import dev.eddy.plan.node.Screen;
import dev.eddy.plan.node.SegmentScan;
import dev.eddy.plan.node.Take;
import dev.eddy.plan.node.Zoned;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Draws a plan as an indented tree, beside the layout that it will run on.
public final class Explain {
  private final StringBuilder text = new StringBuilder();

  private Explain() {}

  /// @param limit the most rows wanted, or [Long#MAX_VALUE]
  public static String of(QueryPlan plan, Dataset data, long limit) {
    Explain explain = new Explain();
    Layout root = data.root();
    explain.line(
        0,
        "Query "
            + data.name()
            + ", "
            + counted(root.rowCount(), "row")
            + (limit == Long.MAX_VALUE ? "" : ", limit " + limit));
    for (QueryPlan.Conjunct conjunct : plan.conjuncts()) {
      boolean screens =
          conjunct.filter() instanceof Filter.IsTrue test && test.input() instanceof Screen;
      explain.line(1, screens ? "skip files" : "filter " + conjunct.term());
      explain.filter(2, conjunct.filter(), root, false);
    }
    for (int i = 0; i < plan.columns().size(); i++) {
      explain.line(1, "project " + plan.schema().name(i) + ": " + plan.schema().type(i));
      explain.node(2, "", plan.columns().get(i), root, false);
    }
    return explain.text.toString();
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
      case Filter.AllOf all -> parts(depth, "AllOf", all.parts(), root);
      case Filter.AnyOf any -> parts(depth, "AnyOf", any.parts(), root);
      case Filter.Except except -> parts(depth, "Except", List.of(except.filter()), root);
    }
  }

  private void parts(int depth, String name, List<Filter> parts, Layout root) {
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
      case Screen _ ->
          line(depth, role + "Screen: every filter is tried on a file before it opens");
      case FileScan scan -> files(depth, role, scan, tested);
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

  /// No file is opened to draw this, so their own plans are not shown.
  private void files(int depth, String role, FileScan scan, boolean tested) {
    Term.Column first = Terms.columns(scan.term()).getFirst();
    boolean stored = scan.files().isStored(first.path().getFirst());
    boolean judged = tested && scan.term().equals(first) && first.path().size() == 1;
    line(
        depth,
        role
            + "FileScan "
            + scan.term()
            + (stored ? " in " : " from the folders of ")
            + counted(scan.files().fileCount(), "file")
            + (stored && judged ? ", each judged by its statistics and then by its zones" : ""));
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
