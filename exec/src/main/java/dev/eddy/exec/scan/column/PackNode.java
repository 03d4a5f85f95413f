package dev.eddy.exec.scan.column;

import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.io.layout.Layout;
import dev.eddy.io.layout.StructLayout;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.plan.node.Pack;
import org.jspecify.annotations.Nullable;

/// Puts structs together from the children of a struct layout.
final class PackNode extends ColumnNode<Layout> {
  private final Type type;
  private final ColumnNode<Layout>[] fields;
  private final ValidityChild validity;

  PackNode(NodeBuilder nodes, Pack plan) {
    super(nodes.context());
    type = plan.type();
    fields = newArray(plan.fields().size());
    for (int i = 0; i < fields.length; i++) {
      fields[i] = nodes.inField(type.fields().name(i)).build(plan.field(i));
    }
    validity = new ValidityChild(nodes, plan.validity());
  }

  @Override
  public long boundary(Layout layout, long row) {
    long end = validity.boundary(layout, row);
    for (int i = 0; i < fields.length; i++) {
      end = Math.min(end, fields[i].boundary(((StructLayout) layout).field(i), row));
    }
    return end;
  }

  @Override
  public boolean fetch(Layout layout, long row, @Nullable Rows only) {
    boolean ready = validity.fetch(layout, row, only);
    for (int i = 0; i < fields.length; i++) {
      ready &= fields[i].fetch(((StructLayout) layout).field(i), row, only);
    }
    return ready;
  }

  @Override
  public Vector read(Layout layout, long begin, Selection selection) {
    Vector struct = context.scratch().vector(type, selection.count());
    for (int i = 0; i < fields.length; i++) {
      struct.addChild(fields[i].readFlat(((StructLayout) layout).field(i), begin, selection));
    }
    return validity.addNulls(struct, layout, begin, selection);
  }

  // The only test of a struct is whether it is null.
  @Override
  public void match(Layout layout, Predicate predicate, long begin, Mask mask) {
    validity.dropNulls(layout, begin, mask);
  }
}
