package dev.eddy.encodings.compress;

import static java.util.Objects.requireNonNull;

import dev.eddy.data.DataType.Kind;
import dev.eddy.encodings.constant.ConstantEncoder;
import dev.eddy.encodings.datetime.DateTimePartsEncoder;
import dev.eddy.encodings.decimal.DecimalEncoder;
import dev.eddy.encodings.encode.Candidate;
import dev.eddy.encodings.encode.Cascade;
import dev.eddy.encodings.encode.Encoded;
import dev.eddy.encodings.encode.NullFill;
import dev.eddy.encodings.encode.Numbers;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.encodings.encode.VectorCompressor;
import dev.eddy.encodings.nested.NestedEncoder;
import dev.eddy.encodings.plain.PlainEncoder;
import dev.eddy.encodings.runend.RunEndEncoder;
import dev.eddy.encodings.scalar.ScalarValues;
import dev.eddy.encodings.sparse.SparseEncoder;
import dev.eddy.memory.Mask;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Scratch;
import dev.eddy.memory.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Picks a cascade of encodings for each chunk of one column, and remembers what is worth carrying
/// to the next. One thread at a time.
///
/// Values are encoded as if none were null, and the validity is added on top.
public final class Compressor implements VectorCompressor {
  /// With at most one valid row in this many, only the valid rows are stored.
  private static final int ROWS_PER_SPARSE_VALUE = 10;

  private final CompressionContext tools;
  private final StringCompressor strings;
  private final List<Compressor> children = new ArrayList<>(0);

  public Compressor(CompressionContext tools) {
    this.tools = tools;
    strings = new StringCompressor(tools);
  }

  @Override
  public Scratch scratch() {
    return tools.scratch();
  }

  @Override
  public Compressor child(int index) {
    while (children.size() <= index) {
      children.add(new Compressor(tools));
    }
    return children.get(index);
  }

  @Override
  public Cascade cascade() {
    return NumberCascade.root(tools);
  }

  @Override
  public Encoded compress(Vector values) {
    Type type = values.type();
    if (type.shape() == Shape.NULLS && type.extension() == null) {
      return PlainEncoder.nulls();
    }
    NullFill.apply(values, scratch());
    Mask valid = values.validity();
    if (valid != null && valid.isEmpty() && tools.forced != Scheme.PLAIN) {
      return ConstantEncoder.of(ScalarValues.ofNull(), scratch());
    }
    if (type.storage() != null) {
      return extension(values);
    }
    if (valid != null && type.width() > 0 && !valid.isEmpty() && isSparse(valid)) {
      return SparseEncoder.withoutNulls(values, valid, this);
    }
    Encoded validity = valid == null ? null : bools(valid);
    return switch (type.shape()) {
      case NULLS -> PlainEncoder.nulls();
      case BITS -> bools(values.bits()).withValidity(validity);
      case FIXED -> fixed(values).withValidity(validity);
      case VIEWS ->
          (isPlain(values) ? PlainEncoder.views(values, scratch()) : strings.compress(values))
              .withValidity(validity);
      case STRUCT -> NestedEncoder.struct(values, validity, this);
      case LIST ->
          (type.kind() == Kind.MAP
                  ? NestedEncoder.maps(values, this)
                  : NestedEncoder.lists(values, this))
              .withValidity(validity);
      case FIXED_LIST -> NestedEncoder.fixedSizeLists(values, this).withValidity(validity);
    };
  }

  @Override
  public Encoded withNulls(Encoded array, @Nullable Mask valid) {
    return array.withValidity(valid == null ? null : bools(valid));
  }

  private boolean isPlain(Vector values) {
    return values.length() == 0 || tools.forced == Scheme.PLAIN;
  }

  private boolean isSparse(Mask valid) {
    return tools.forced == null
        ? valid.count() <= valid.length() / ROWS_PER_SPARSE_VALUE
        : tools.forced == Scheme.SPARSE;
  }

  private Encoded bools(Mask bits) {
    Encoded plain = PlainEncoder.bools(bits);
    int ones = bits.count();
    if (bits.length() == 0 || tools.forced == Scheme.PLAIN) {
      return plain;
    }
    if (ones == 0 || ones == bits.length()) {
      return ConstantEncoder.of(ScalarValues.ofBool(ones > 0), scratch());
    }
    Encoded runs = RunEndEncoder.bools(bits, tools.forced == Scheme.RUN_END, cascade());
    return runs == null ? plain : runs;
  }

  private Encoded fixed(Vector values) {
    if (values.type().kind() == Kind.DECIMAL) {
      return isPlain(values)
          ? DecimalEncoder.plain(values)
          : DecimalEncoder.compress(values, cascade());
    }
    return isPlain(values)
        ? PlainEncoder.primitives(values.data(), values.length(), values.type().width())
        : cascade().compress(Numbers.of(values, tools.workspace()));
  }

  private Encoded extension(Vector values) {
    Type type = values.type();
    boolean known = type.extension() == null;
    if (known && type.kind() == Kind.UUID) {
      return PlainEncoder.extension(compress(NestedEncoder.uuidStorage(values, scratch())));
    }
    Encoded whole =
        PlainEncoder.extension(compress(values.setType(requireNonNull(type.storage()))));
    values.setType(type);
    if (!known || type.kind() != Kind.TIMESTAMP || isPlain(values)) {
      return whole;
    }
    List<Candidate> candidates = new ArrayList<>();
    candidates.add(new Candidate(Scheme.PLAIN, whole.byteSize(), () -> whole));
    if (!tools.quick) {
      candidates.add(DateTimePartsEncoder.propose(values, this));
    }
    return tools.forced == null || tools.forced == Scheme.DATE_TIME_PARTS
        ? CompressionContext.choose(candidates, tools.forced)
        : whole;
  }
}
