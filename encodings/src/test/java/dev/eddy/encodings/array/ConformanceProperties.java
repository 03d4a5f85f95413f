package dev.eddy.encodings.array;

import static org.assertj.core.api.Assertions.assertThat;

import dev.eddy.data.DataType;
import dev.eddy.encodings.Encodings;
import dev.eddy.encodings.predicate.NotNull;
import dev.eddy.encodings.predicate.Predicate;
import dev.eddy.encodings.workspace.PatchIndex;
import dev.eddy.encodings.workspace.Workspace;
import dev.eddy.memory.Mask;
import dev.eddy.memory.Rows;
import dev.eddy.memory.Span;
import dev.eddy.memory.compute.Vectors;
import dev.eddy.memory.kernel.Kernels;
import dev.eddy.memory.type.Shape;
import dev.eddy.memory.type.Type;
import dev.eddy.memory.vector.Vector;
import dev.eddy.testkit.arrays.ArrayTree;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.arrays.Harness;
import dev.eddy.testkit.arrays.Question;
import dev.eddy.testkit.arrays.Values;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.StringEntry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterProperty;

/// The one property that every encoding passes: whatever is asked of any cascade, the answer is
/// that of the values it was built from.
class ConformanceProperties {
  /// Only their own libraries can make these, so they are tested on such bytes instead.
  private static final Set<String> WITHOUT_BUILDER =
      Set.of("vortex.pco", "vortex.zstd", "vortex.zstd_buffers");

  /// For each encoding, the predicates that it must have matched without decoding.
  private static final String SHORTCUTS =
      """
      fastlanes.bitpacked NotNull Range
      fastlanes.for NotNull Range
      fastlanes.rle NotNull Range KeySet
      vortex.alp NotNull Range
      vortex.alprd NotNull
      vortex.bool Range
      vortex.chunked Range BytesRange
      vortex.constant NotNull Range BytesRange
      vortex.datetimeparts NotNull Range
      vortex.decimal Range WideRange
      vortex.decimal_byte_parts Range WideRange
      vortex.dict NotNull Range KeySet BytesRange Like
      vortex.ext NotNull Range
      vortex.fixed_size_list NotNull
      vortex.fsst NotNull Like
      vortex.list NotNull
      vortex.listview NotNull
      vortex.map NotNull
      vortex.masked NotNull Range
      vortex.onpair NotNull Like
      vortex.parquet.variant NotNull
      vortex.patched NotNull Range
      vortex.primitive Range KeySet
      vortex.runend NotNull Range KeySet BytesRange Like
      vortex.sequence Range
      vortex.sparse NotNull Range KeySet BytesRange Like
      vortex.struct NotNull
      vortex.varbin NotNull
      vortex.varbinview NotNull
      vortex.variant NotNull
      vortex.zigzag NotNull Range
      """;

  private final Harness scalar = new Harness(Kernels.Mode.SCALAR);
  private final Harness simd = new Harness(Kernels.Mode.SIMD);
  private final Set<String> roots = new HashSet<>();
  private final Set<String> shortcuts = new HashSet<>();

  private Harness harness;
  private Random random;
  private List<Object> values;
  private EncodedArray array;

  @AfterProperty
  void nothingLeaks() {
    scalar.close();
    simd.close();
  }

  // The seeds are fixed here, so that what is exercised does not depend on luck.
  @Example
  void everyEncodingAndShortcutAgreesWithItsValues() throws IOException {
    for (long seed = 0; seed < 2000; seed++) {
      check(seed, seed % 20 == 0 ? simd : scalar);
    }
    assertThat(roots).containsAll(readableEncodings());
    assertThat(shortcuts).contains("patches indexed");
    assertThat(shortcuts)
        .containsAll(
            SHORTCUTS
                .lines()
                .map(line -> List.of(line.split(" ")))
                .flatMap(words -> words.stream().skip(1).map(form -> words.getFirst() + " " + form))
                .toList());
    assertThat(simd.workspace.kernels().simdCalls()).isPositive();
  }

  @net.jqwik.api.Tag("slow")
  @Property(seed = "1", tries = 3000, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void soDoMoreCascades(@ForAll long seed) {
    check(seed, seed % 8 == 0 ? simd : scalar);
  }

  /// The ids that [Encodings] switches on, so that a new one cannot be left out of this test.
  private static List<String> readableEncodings() throws IOException {
    List<String> ids = new ArrayList<>();
    try (InputStream bytecode = Encodings.class.getResourceAsStream("Encodings.class")) {
      for (var entry : ClassFile.of().parse(bytecode.readAllBytes()).constantPool()) {
        if (entry instanceof StringEntry text
            && text.stringValue().matches("(vortex|fastlanes)\\.\\S+")) {
          ids.add(text.stringValue());
        }
      }
    }
    assertThat(ids).containsAll(List.of("vortex.bool", "fastlanes.for"));
    ids.removeAll(WITHOUT_BUILDER);
    return ids;
  }

  private void check(long seed, Harness chosen) {
    harness = chosen;
    harness.scratch.reset();
    random = new Random(new SplittableRandom(seed).nextLong());
    Type type = Values.type(random, 2);
    values = Values.column(type, length(type), random);
    ArrayTree tree = new Cascade(random, random.nextInt(1, 4)).encode(type, values);
    try {
      array = harness.parse(tree, type, values.size());
      byte[] before = segment();
      assertRows(array.decode(harness.workspace, 0, values.size()), values);
      for (int round = 0; round < 6; round++) {
        int mark = harness.scratch.mark();
        checkMatch(tree.id());
        if (round < 3) {
          checkDecode();
          checkGather();
        }
        harness.scratch.rewind(mark);
      }
      assertThat(Arrays.equals(segment(), before)).as("the segment is unchanged").isTrue();
      roots.add(tree.id());
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          "seed " + seed + ", " + values.size() + " rows of " + type + " as " + tree, e);
    }
  }

  private int length(Type type) {
    boolean cheap = type.shape() == Shape.FIXED || type.shape() == Shape.BITS;
    return switch (random.nextInt(cheap ? 12 : 8)) {
      case 0 -> random.nextInt(3);
      case 1, 2 -> random.nextInt(200, type.kind() == DataType.Kind.UTF8 ? 900 : 260);
      case 8, 9 -> 1024 * random.nextInt(1, 3) + random.nextInt(-1, 2);
      case 10 -> random.nextInt(random.nextInt(8) == 0 ? 10_000 : 1500);
      default -> random.nextInt(140);
    };
  }

  private byte[] segment() {
    Span bytes = harness.workspace.bytes();
    return bytes.toArray(0, (int) bytes.length());
  }

  /// A row from `from` to the end, often at an end or at the edge of a block.
  private int position(int from) {
    int row = random.nextInt(from, values.size() + 1);
    return random.nextInt(4) == 0 ? Math.max(from, row & -1024) : row;
  }

  private void assertRows(Vector vector, List<Object> expected) {
    List<Object> actual = Values.of(vector, array.type());
    assertThat(actual.size()).isEqualTo(expected.size());
    for (int row = 0; row < actual.size(); row++) {
      if (!Objects.equals(actual.get(row), expected.get(row))) {
        assertThat(actual.get(row)).as("row %d", row).isEqualTo(expected.get(row));
      }
    }
  }

  private void checkDecode() {
    int begin = position(0);
    int end = position(begin);
    assertRows(array.decode(harness.workspace, begin, end - begin), values.subList(begin, end));
    if (end > begin) {
      Vector unexpanded = array.decodeUnexpanded(harness.workspace, begin, end - begin);
      assertRows(Vectors.flatten(unexpanded, harness.workspace), values.subList(begin, end));
    }
  }

  private void checkGather() {
    int count = values.isEmpty() ? 0 : random.nextInt(random.nextBoolean() ? 4 : 200);
    IntStream picked =
        IntStream.generate(() -> Math.min(position(0), values.size() - 1)).limit(count);
    int[] rows = (random.nextBoolean() ? picked.sorted() : picked).toArray();
    Rows listed = harness.rows(rows, random.nextInt(-5, 5));
    assertRows(
        array.gather(harness.workspace, listed), IntStream.of(rows).mapToObj(values::get).toList());
    assertThat(IntStream.range(0, count).map(listed::get).toArray()).isEqualTo(rows);
    if (count > 0) {
      checkPartialRead(rows);
    }
    for (int i = 0; i < Math.min(count, 8) && array.type().isIntegerBacked(); i++) {
      if (values.get(rows[i]) instanceof Number value) {
        assertThat(array.longAt(harness.workspace, rows[i])).isEqualTo(value.longValue());
      }
    }
    if (array.type().shape() == Shape.FIXED && array.type().width() <= 8) {
      checkRowsAlone(rows, listed);
    }
  }

  /// As for a pinned array, whose patches are indexed.
  private void checkRowsAlone(int[] rows, Rows listed) {
    Workspace w = harness.workspace;
    List<Patches> all = new ArrayList<>();
    array.forEachPatches(all::add);
    PatchIndex indexes = null;
    for (Patches patches : all) {
      if (patches.indexBytes() > 0) {
        indexes = patches.index(w, w.scratch().allocate(patches.indexBytes()), indexes);
        shortcuts.add("patches indexed");
      }
    }
    w.knowing(indexes);
    Vector alone = w.scratch().fixed(array.type(), rows.length);
    for (int i = 0; i < rows.length; i++) {
      array.prefetch(w, rows[i]);
      alone.data().setAt(array.type().width(), i, array.longAt(w, rows[i]));
      if (array.isNullAt(w, rows[i])) {
        alone.setOwnNull(i, w.scratch());
      }
    }
    w.prefetcher().flush();
    List<Object> expected = IntStream.of(rows).mapToObj(values::get).toList();
    assertRows(alone, expected);
    assertRows(array.gather(w, listed), expected);
    w.knowing(null);
  }

  /// Gathers some of `rows` from noise, into which only the bytes that they ask for are copied.
  private void checkPartialRead(int[] rows) {
    Workspace w = harness.workspace;
    Span whole = w.bytes();
    byte[] noise = new byte[(int) whole.length()];
    random.nextBytes(noise);
    Span partial = harness.span(noise);
    BitSet present = new BitSet();
    BitSet wanted = new BitSet();
    Footprint footprint =
        (at, length) -> {
          int end = (int) Math.max(at, Math.min(at + length, whole.length()));
          wanted.set((int) at, end);
          return present.nextClearBit((int) at) >= end;
        };
    w.readingPartially(partial);
    while (!array.locate(w, harness.rows(rows, 0), footprint)) {
      assertThat(wanted).as("each round asks for more").isNotEqualTo(present);
      for (int at = wanted.nextSetBit(0), end; at >= 0; at = wanted.nextSetBit(end)) {
        end = wanted.nextClearBit(at);
        partial.copyFrom(at, whole, at, end - at);
      }
      present.or(wanted);
    }
    int[] some = Arrays.copyOfRange(rows, random.nextInt(rows.length), rows.length);
    assertRows(
        array.gather(w, harness.rows(some, 0)), IntStream.of(some).mapToObj(values::get).toList());
    w.reading(whole);
  }

  private void checkMatch(String root) {
    int begin = random.nextBoolean() ? 0 : position(0);
    int length = (random.nextBoolean() ? values.size() : position(begin)) - begin;
    BitSet start = Harness.randomBits(length, random);
    try (Question question = Question.about(array.type(), values, random, harness)) {
      BitSet expected =
          Harness.where(length, row -> start.get(row) && question.passes(values.get(begin + row)));
      Predicate predicate = question.predicate();
      Workspace w = harness.workspace;
      Map<String, Consumer<Mask>> ways =
          Map.of(
              "match", mask -> array.match(w, predicate, begin, mask),
              "matchDecoded", mask -> array.matchDecoded(w, predicate, begin, mask),
              "matchGathered", mask -> array.matchGathered(w, predicate, begin, mask));
      ways.forEach((name, way) -> {
        Mask mask = harness.mask(start, length);
        way.accept(mask);
        BitSet wrong = Harness.bits(mask);
        wrong.xor(expected);
        assertThat(wrong.nextSetBit(0))
            .as("first wrong bit of %s %s from row %d", name, question.text(), begin)
            .isNegative();
      });
      boolean decisive =
          !expected.isEmpty()
              && (!expected.equals(start)
                  || predicate instanceof NotNull
                  || root.equals("vortex.constant"));
      if (decisive && array.matchEncoded(w, predicate, begin, harness.mask(start, length))) {
        shortcuts.add(root + " " + predicate.getClass().getSimpleName());
      }
    }
  }
}
