package dev.eddy.encodings.json;

import dev.eddy.data.DataType;
import dev.eddy.encodings.wire.Corrupt;
import dev.eddy.memory.Span;
import dev.eddy.memory.text.TextBuffer;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// How to write the rows of a typed vector as the JSON of the variants they came from. Immutable.
///
/// Objects come out with their keys in the order of their bytes, so a value has one text however it
/// was shredded.
public abstract class Shredding {
  /// The value of `rest` when there is no unshredded JSON to merge.
  static final long NO_REST = -1;

  /// Typed values as they are, where a null field is one that is missing or left in the rest.
  public static Shredding of(Type type) {
    return of(type, false);
  }

  /// @param paired whether each field and element is one of Parquet's pairs
  private static Shredding of(Type type, boolean paired) {
    return switch (type.shape()) {
      case STRUCT -> new Members(type.fields(), paired);
      case LIST, FIXED_LIST -> new Elements(part(type.element(), paired));
      default -> new Leaf(type);
    };
  }

  private static Shredding part(Type type, boolean paired) {
    return paired ? pair(type) : of(type, false);
  }

  /// A struct of a binary `value` and a `typed_value`, either of which may be left out.
  public static Shredding pair(Type type) {
    Corrupt.unless(type.shape() == Shape.STRUCT, "a part of a shredded variant is not a struct");
    return new Pair(type.fields());
  }

  /// Whether a row holds anything.
  public boolean has(Vector values, int row) {
    return !values.isNull(row);
  }

  /// Writes a row for which [#has] is true. An object also gets the members of the JSON object that
  /// starts at `rest` in `json`.
  public abstract void write(JsonRenderer renderer, Vector values, int row, Span json, long rest);

  public final void writeOrNull(JsonRenderer renderer, Vector values, int row) {
    if (has(values, row)) {
      write(renderer, values, row, renderer.rests.bytes(), NO_REST);
    } else {
      renderer.out.put("null");
    }
  }

  private static final class Pair extends Shredding {
    private final int valueField;
    private final int typedField;
    private final @Nullable Shredding typed;

    Pair(Fields fields) {
      valueField = fields.indexOf("value");
      typedField = fields.indexOf("typed_value");
      Corrupt.unless(
          valueField < 0 || fields.type(valueField).kind() == DataType.Kind.BINARY,
          "the value of a shredded variant is not binary");
      typed = typedField < 0 ? null : Shredding.of(fields.type(typedField), true);
    }

    private static boolean isSet(Vector pairs, int field, int row) {
      return field >= 0 && !pairs.child(field).isNull(row);
    }

    @Override
    public boolean has(Vector pairs, int row) {
      return isSet(pairs, valueField, row) || isSet(pairs, typedField, row);
    }

    @Override
    public void write(JsonRenderer renderer, Vector pairs, int row, Span json, long rest) {
      if (typed == null || !isSet(pairs, typedField, row)) {
        renderer.binary.write(pairs.child(valueField), row, renderer.out);
        return;
      }
      long ownRest = NO_REST;
      if (typed instanceof Members && isSet(pairs, valueField, row)) {
        ownRest = renderer.rests.size();
        renderer.binary.write(pairs.child(valueField), row, renderer.rests);
      }
      typed.write(renderer, pairs.child(typedField), row, renderer.rests.bytes(), ownRest);
    }
  }

  private static final class Members extends Shredding {
    private record Member(byte[] name, int field, Shredding value) {}

    /// In the order of their names.
    private final Member[] members;

    Members(Fields fields, boolean paired) {
      members = new Member[fields.size()];
      for (int i = 0; i < members.length; i++) {
        members[i] =
            new Member(
                fields.name(i).getBytes(StandardCharsets.UTF_8), i, part(fields.type(i), paired));
      }
      Arrays.sort(members, (a, b) -> Arrays.compareUnsigned(a.name(), b.name()));
    }

    @Override
    public void write(JsonRenderer renderer, Vector structs, int row, Span json, long rest) {
      JsonText out = renderer.out.put('{');
      long next = rest != NO_REST && json.getByte(rest) == '{' ? memberAfter(json, rest) : NO_REST;
      for (Member member : members) {
        Vector field = structs.child(member.field());
        if (!member.value().has(field, row)) {
          continue;
        }
        while (next != NO_REST && JsonMembers.compareKey(json, next, member.name()) < 0) {
          next = copyMember(json, next, out);
        }
        long ownRest = NO_REST;
        if (next != NO_REST && JsonMembers.compareKey(json, next, member.name()) == 0) {
          ownRest = JsonMembers.skip(json, next) + 1;
          next = memberAfter(json, JsonMembers.skip(json, ownRest));
        }
        out.separate();
        out.string(member.name());
        out.put(':');
        member.value().write(renderer, field, row, json, ownRest);
      }
      while (next != NO_REST) {
        next = copyMember(json, next, out);
      }
      out.put('}');
    }

    /// Where the member after a brace or comma starts, if there is one.
    private static long memberAfter(Span json, long mark) {
      return json.getByte(mark) == '}' || json.getByte(mark + 1) == '}' ? NO_REST : mark + 1;
    }

    private static long copyMember(Span json, long from, JsonText out) {
      long end = JsonMembers.skip(json, JsonMembers.skip(json, from) + 1);
      out.separate();
      out.put(json, from, end);
      return memberAfter(json, end);
    }
  }

  private static final class Elements extends Shredding {
    private final Shredding element;

    Elements(Shredding element) {
      this.element = element;
    }

    @Override
    public void write(JsonRenderer renderer, Vector lists, int row, Span json, long rest) {
      renderer.out.put('[');
      for (int i = 0; i < lists.listSize(row); i++) {
        renderer.out.separate();
        element.writeOrNull(renderer, lists.child(0), lists.listOffset(row) + i);
      }
      renderer.out.put(']');
    }
  }

  private static final class Leaf extends Shredding {
    private final Type type;

    Leaf(Type type) {
      this.type = type;
    }

    @Override
    public void write(JsonRenderer renderer, Vector values, int row, Span json, long rest) {
      JsonText out = renderer.out;
      if (type.shape() != Shape.VIEWS) {
        out.put(scalar(renderer.scalars, values, row));
        return;
      }
      Span bytes = values.byteSpan(row);
      long at = values.byteOffset(row);
      switch (type.kind()) {
        case UTF8 -> out.string(bytes, at, values.byteLength(row));
        case BINARY -> out.base64(bytes, at, values.byteLength(row));
        case UUID -> out.put(renderer.scalars.uuid(bytes, at));
        default -> out.put(bytes, at, at + values.byteLength(row));
      }
    }

    private TextBuffer scalar(JsonScalars scalars, Vector values, int row) {
      return switch (type.kind()) {
        case BOOL -> scalars.bool(values.bits().get(row));
        case F16, F32, F64 -> scalars.floating(values.doubleAt(row), type.width() < 8);
        case DECIMAL ->
            scalars.decimal(values.data(), (long) row * type.width(), type.width(), type.scale());
        case DATE ->
            scalars.date(Math.floorDiv(values.longAt(row), type.unit().convert(1, TimeUnit.DAYS)));
        case TIME -> scalars.time(values.longAt(row), type.unit());
        case TIMESTAMP -> scalars.timestamp(values.longAt(row), type.unit(), type.zone() != null);
        default -> scalars.integer(values.longAt(row), type.isUnsigned());
      };
    }
  }
}
