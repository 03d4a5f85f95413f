package dev.eddy.encodings.nested;

import static java.util.Objects.requireNonNull;

import dev.eddy.encodings.array.ArrayNode;
import dev.eddy.encodings.array.EncodedArray;
import dev.eddy.encodings.array.Validity;
import dev.eddy.encodings.plain.MaskedArray;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.error.CorruptFileException;
import dev.eddy.error.EddyException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;

/// `vortex.struct`: one child for each field.
///
/// A field that is damaged, or in an encoding or type that Eddy lacks, fails only when it is read.
public final class StructArray extends EncodedArray {
  private final Validity validity;
  private final EncodedArray[] fields;

  public StructArray(ArrayNode node) {
    super(node);
    node.checkType(type.shape() == Shape.STRUCT);
    fields = new EncodedArray[type.fields().size()];
    int first = node.childCount() > fields.length ? 1 : 0;
    node.expect(0, first + fields.length);
    validity = first == 1 ? node.validity(0) : Validity.ALL_VALID;
    for (int i = 0; i < fields.length; i++) {
      try {
        fields[i] = node.child(first + i, type.fields().type(i), length);
      } catch (UnsupportedException | CorruptFileException e) {
        fields[i] = new Unreadable(type.fields().type(i), length, e);
      }
    }
  }

  /// One field of a struct array of any encoding, null wherever the struct is. Allocates.
  public static EncodedArray field(EncodedArray struct, int index) {
    if (struct instanceof StructArray plain) {
      return plain.validity == Validity.ALL_VALID
          ? plain.fields[index]
          : new MaskedArray(plain.fields[index], plain.validity);
    }
    if (struct instanceof MaskedArray masked) {
      return new MaskedArray(field(masked.values(), index), masked.validity());
    }
    return new DecodedField(struct, index);
  }

  @Override
  protected Vector decodeRange(Workspace w, int begin, int count) {
    Vector struct = w.scratch().vector(type, count);
    for (EncodedArray field : fields) {
      struct.addChild(field.decode(w, begin, count));
    }
    return struct.addNulls(validity.decode(w, begin, count), w.scratch());
  }

  @Override
  protected Vector gatherRows(Workspace w, Rows rows) {
    Vector struct = w.scratch().vector(type, rows.count());
    for (EncodedArray field : fields) {
      struct.addChild(field.gather(w, rows));
    }
    return struct.addNulls(validity.gather(w, rows), w.scratch());
  }

  @Override
  protected boolean matchEncoded(Workspace w, Predicate predicate, int begin, Mask mask) {
    validity.dropNulls(w, begin, mask);
    return passesEveryValue(predicate);
  }

  /// A field that can only be had by decoding its whole struct.
  private static final class DecodedField extends EncodedArray {
    private final EncodedArray struct;
    private final int index;

    DecodedField(EncodedArray struct, int index) {
      super(struct.type().fieldAsSeen(index), struct.length());
      this.struct = struct;
      this.index = index;
    }

    @Override
    protected Vector decodeRange(Workspace w, int begin, int count) {
      return struct.decode(w, begin, count).child(index).setType(type);
    }

    @Override
    protected Vector gatherRows(Workspace w, Rows rows) {
      return struct.gather(w, rows).child(index).setType(type);
    }
  }

  private static final class Unreadable extends EncodedArray {
    private final String reason;
    private final boolean corrupt;

    Unreadable(Type type, int length, EddyException cause) {
      super(type, length);
      reason = requireNonNull(cause.getMessage());
      corrupt = cause instanceof CorruptFileException;
    }

    private EddyException failure() {
      return corrupt ? Corrupt.because(reason) : new UnsupportedException(reason);
    }

    @Override
    protected Vector decodeRange(Workspace w, int begin, int count) {
      throw failure();
    }

    @Override
    protected Vector gatherRows(Workspace w, Rows rows) {
      throw failure();
    }
  }
}
