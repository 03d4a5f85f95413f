package dev.eddy.testkit.model;

import dev.eddy.Cursor;
import dev.eddy.Eddy;
import dev.eddy.Internals;
import dev.eddy.Table;
import dev.eddy.TableWriter;
import dev.eddy.encodings.encode.Scheme;
import dev.eddy.io.ByteSink;
import dev.eddy.io.file.Seal;
import dev.eddy.io.write.sink.ChannelSink;
import dev.eddy.memory.type.Type;
import dev.eddy.testkit.Checkout;
import dev.eddy.testkit.arrays.Cascade;
import dev.eddy.testkit.arrays.Values;
import dev.eddy.testkit.tables.LayoutTree;
import dev.eddy.testkit.tables.RandomLayouts;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/// A model, and a file that holds it.
public record Specimen(Model model, byte[] file, String description) {
  public enum Origin {
    /// Random layouts and cascades, from builders that share no code with Eddy. No checksums.
    ASSEMBLED,
    /// Eddy's writer, often with one scheme forced. It has checksums.
    WRITTEN,
    /// The same, with more rows than a bitmap's container or a dictionary's codes hold.
    LONG,
    /// Assembled, with segments large enough to be read in part.
    BULKY,
    /// Some columns of a file from a release of Vortex: the one source of Pco and of zstd buffers.
    RELEASED
  }

  /// What makes a specimen. Each part shrinks alone: a smaller `rows` keeps the first rows.
  ///
  /// @param rows 0 to 100, as a share of those that the seed gives
  /// @param width the columns beside the key
  public record Recipe(Origin origin, long seed, int rows, int width, int layouts, int encodings) {
    public Specimen make() {
      return origin == Origin.RELEASED
          ? released(seeded(seed), width)
          : store(model(), seeded(~seed));
    }

    Model model() {
      Random random = seeded(seed);
      Model all =
          switch (origin) {
            case LONG ->
                Model.random(random, random.nextInt(65_000, 70_000), Math.min(width, 1), true);
            case BULKY ->
                Model.random(random, random.nextInt(5000, 12_000), Math.min(width, 1), false);
            default -> Model.random(random, rowCount(random), width, origin == Origin.WRITTEN);
          };
      return all.rows(0, all.rowCount() * rows / 100);
    }

    Specimen store(Model model, Random random) {
      return switch (origin) {
        case ASSEMBLED -> assembled(model, random, layouts, encodings);
        case BULKY -> assembled(model, random, layouts / 3, encodings);
        default -> written(model, random);
      };
    }
  }

  public static Arbitrary<Recipe> recipes(boolean mayBeLong) {
    return Combinators.combine(
            Arbitraries.frequency(
                Tuple.of(360, Origin.ASSEMBLED),
                Tuple.of(150, Origin.WRITTEN),
                Tuple.of(mayBeLong ? 2 : 0, Origin.LONG),
                Tuple.of(mayBeLong ? 8 : 0, Origin.BULKY),
                Tuple.of(50, Origin.RELEASED)),
            seeds(),
            mostly(100),
            mostly(3),
            mostly(3),
            Arbitraries.of(0, 1, 1, 2, 2))
        .as(Recipe::new);
  }

  /// Shrinking a seed would only give another case.
  public static Arbitrary<Long> seeds() {
    return Arbitraries.randomValue(Random::nextLong);
  }

  /// Shrinks to the few that matter.
  public static Arbitrary<List<Long>> seeds(int most) {
    return seeds()
        .list()
        .ofMinSize(1)
        .ofMaxSize(most)
        .withSizeDistribution(RandomDistribution.uniform());
  }

  /// Nearly always `most`, and shrinks to 0.
  public static Arbitrary<Integer> mostly(int most) {
    return Arbitraries.integers()
        .between(0, 20 * most)
        .withDistribution(RandomDistribution.uniform())
        .map(n -> Math.min(n, most));
  }

  /// The first numbers of a [Random] follow its seed too closely.
  public static Random seeded(long seed) {
    return new Random(new SplittableRandom(seed).nextLong());
  }

  private static int rowCount(Random random) {
    return switch (random.nextInt(40)) {
      case 0 -> random.nextInt(3);
      case 1 -> 1024 * random.nextInt(1, 3) + random.nextInt(-1, 2);
      case 2 -> random.nextInt(random.nextInt(8) == 0 ? 9000 : 1500);
      case 3, 4, 5, 6, 7, 8, 9, 10 -> random.nextInt(200, 600);
      default -> random.nextInt(10, 140);
    };
  }

  private static Specimen assembled(Model model, Random random, int layouts, int encodings) {
    RandomLayouts spread = new RandomLayouts(random, new Cascade(random, encodings));
    Type type = Type.struct(model.fields());
    LayoutTree root;
    if (random.nextInt(8) == 0) {
      List<Object> rows =
          IntStream.range(0, model.rowCount())
              .<Object>mapToObj(row -> model.columns().stream().map(c -> c.get(row)).toList())
              .toList();
      root = spread.of(type, rows, layouts);
    } else {
      LayoutTree[] columns = new LayoutTree[model.fields().size()];
      for (int i = 0; i < columns.length; i++) {
        columns[i] =
            layouts > 0 && random.nextInt(3) == 0
                ? spread.zoneMap(model.fields().type(i), model.columns().get(i), layouts - 1)
                : spread.of(model.fields().type(i), model.columns().get(i), layouts);
      }
      root = LayoutTree.struct(columns);
    }
    return new Specimen(model, root.file(type), root.toString());
  }

  private static Specimen written(Model model, Random random) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Eddy eddy = Eddy.builder().simd(false).build()) {
      String options = write(model, eddy, new ChannelSink(Channels.newChannel(bytes)), random);
      return new Specimen(model, bytes.toByteArray(), options);
    }
  }

  /// Copies a model to `sink` through Eddy's writer, under random options, which it returns.
  public static String write(Model model, Eddy eddy, ByteSink sink, Random random) {
    Scheme scheme = random.nextBoolean() ? null : Values.pick(List.of(Scheme.values()), random);
    int blockRows = Math.max(model.rowCount() / 50, Values.pick(List.of(3, 16, 50, 8192), random));
    int segmentBytes = Values.pick(List.of(0, 500, 1 << 20), random);
    boolean compact = random.nextInt(8) == 0;
    byte[] plain = assembled(model, random, 0, 0).file();
    try (Table table = eddy.open(MemorySegment.ofArray(plain));
        Cursor cursor = table.select().prepare().cursor().execute();
        TableWriter writer =
            Internals.force(eddy.write(sink, table.schema()), scheme)
                .blockRows(blockRows)
                .segmentBytes(segmentBytes)
                .compact(compact)
                .open()) {
      while (cursor.next()) {
        writer.append(cursor.batch());
      }
      writer.commit();
    }
    return "blocks of %d, segments of %d, compact %s, forcing %s"
        .formatted(blockRows, segmentBytes, compact, scheme);
  }

  /// The same file, as a writer with no checksums would have left it.
  public static byte[] withoutChecksums(byte[] file) {
    byte[] bytes = file.clone();
    Arrays.fill(bytes, bytes.length - Seal.TAIL_BYTES, bytes.length - 8, (byte) 0);
    return bytes;
  }

  public static List<Path> releases() {
    try (Stream<Path> tree = Files.walk(Checkout.resolve("fuzz/src/test/releases"))) {
      return tree.filter(file -> file.toString().endsWith(".vortex")).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Specimen released(Random random, int width) {
    try (Eddy eddy = Eddy.builder().simd(false).build()) {
      List<Path> files = releases();
      Path path =
          Values.pick(
              random.nextBoolean()
                  ? files
                  : files.stream().filter(file -> file.endsWith("assembled.vortex")).toList(),
              random);
      byte[] bytes = Files.readAllBytes(path);
      Table table = eddy.open(MemorySegment.ofArray(bytes));
      List<String> names =
          random
              .ints(1 + width, 0, table.schema().size())
              .mapToObj(table.schema()::name)
              .distinct()
              .toList();
      return new Specimen(Model.read(table, names), bytes, path.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return model + " as " + description;
  }
}
