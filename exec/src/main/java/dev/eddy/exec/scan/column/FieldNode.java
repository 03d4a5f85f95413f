package dev.eddy.exec.scan.column;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.predicate.Verdict;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.Field;
import dev.eddy.table.pin.PinnedSegments;
import org.jspecify.annotations.Nullable;

/// Reads one child of a struct layout.
final class FieldNode extends ColumnNode<Layout> {
  private final int number;
  private final ColumnNode<Layout> value;
  private final ValidityChild validity;

  FieldNode(NodeBuilder nodes, Field plan) {
    super(nodes.context());
    number = plan.number();
    value = nodes.inField(plan.name()).build(plan.value());
    validity = new ValidityChild(nodes, plan.validity());
  }

  private Layout child(Layout struct) {
    return ((StructLayout) struct).field(number);
  }

  @Override
  public long boundary(Layout layout, long row) {
    return Math.min(validity.boundary(layout, row), value.boundary(child(layout), row));
  }

  @Override
  public boolean fetch(Layout layout, long row, @Nullable Rows only) {
    boolean ready = validity.fetch(layout, row, only);
    return value.fetch(child(layout), row, only) && ready;
  }

  @Override
  public Vector read(Layout layout, long begin, Selection selection) {
    return validity.addNulls(value.read(child(layout), begin, selection), layout, begin, selection);
  }

  @Override
  public PinnedSegments.@Nullable Piece pieceAt(Layout layout, long row, long start) {
    return validity.exists() ? null : value.pieceAt(child(layout), row, start);
  }

  @Override
  public void match(Layout layout, Predicate predicate, long begin, Mask mask) {
    validity.dropNulls(layout, begin, mask);
    value.match(child(layout), predicate, begin, mask);
  }

  // The field's statistics know nothing of the struct's nulls, which fail every test.
  @Override
  public @Nullable Verdict prove(Layout layout, Predicate predicate, long begin, Proof proof) {
    Verdict verdict = value.prove(child(layout), predicate, begin, proof);
    return verdict == Verdict.ALL && validity.exists() ? Verdict.SOME : verdict;
  }

  @Override
  public Zone.Search findZone(Layout layout, long row, Zone zone) {
    return validity.exists() ? Zone.Search.ABSENT : value.findZone(child(layout), row, zone);
  }
}
