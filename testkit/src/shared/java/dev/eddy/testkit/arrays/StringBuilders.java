package dev.eddy.testkit.arrays;

import dev.eddy.memory.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// The encodings of text and binary values.
final class StringBuilders extends Builders {
  StringBuilders(Cascade below, Type type, List<Object> values) {
    super(below, type, values);
  }

  @Override
  void offer(Map<String, Supplier<ArrayTree>> choices) {
    choices.put("vortex.varbinview", this::views);
    choices.put("vortex.varbin", () -> varBin(withGarbage()));
    choices.put("vortex.fsst", this::fsst);
    choices.put("vortex.onpair", this::onPair);
  }

  /// Under a null lie any bytes, which need not be UTF-8.
  private List<String> withGarbage() {
    return values.stream()
        .map(value -> value == null ? "\u00ff\u0080".repeat(below.slack(9)) : (String) value)
        .toList();
  }

  private ArrayTree views() {
    List<Bytes> buffers = Stream.generate(Bytes::new).limit(random.nextInt(1, 4)).toList();
    Bytes views = new Bytes();
    for (Object value : values) {
      if (!(value instanceof String text)) {
        views.fixed(8, random.nextLong() >>> below.slack(64)).fixed(8, random.nextLong());
      } else if (text.length() <= 12) {
        views.fixed(4, text.length()).raw(text).raw(new byte[12 - text.length()]);
      } else {
        int buffer = random.nextInt(buffers.size());
        views
            .fixed(4, text.length())
            .raw(text.substring(0, 4))
            .fixed(4, buffer)
            .fixed(4, buffers.get(buffer).size());
        buffers.get(buffer).raw(text);
      }
    }
    ArrayTree tree = new ArrayTree("vortex.varbinview");
    if (buffers.stream().anyMatch(buffer -> buffer.size() > 0)) {
      buffers.forEach(tree::buffer);
    }
    return tree.buffer(views, 16).children(validity());
  }

  /// Rows laid end to end, after some that a slice has dropped.
  private record Joined(String all, Type offsetType, ArrayTree offsets) {}

  private Joined join(List<String> rows) {
    StringBuilder all = new StringBuilder("\0".repeat(below.slack(40)));
    List<Object> offsets = new ArrayList<>(List.of((long) all.length()));
    rows.forEach(row -> offsets.add((long) all.append(row).length()));
    Type offsetType = below.indexType(all.length(), true);
    return new Joined(
        all + "\0".repeat(below.slack(3)), offsetType, below.encode(offsetType, offsets));
  }

  private ArrayTree varBin(List<String> rows) {
    Joined joined = join(rows);
    return new ArrayTree("vortex.varbin", new Bytes().ptype(1, joined.offsetType()))
        .buffer(new Bytes().raw(joined.all()))
        .children(joined.offsets(), validity());
  }

  /// Pieces of the rows, which start and end anywhere, even inside a character.
  private List<String> pieces(List<String> rows, int most, int longest) {
    String sample = String.join("", rows.subList(0, Math.min(count, 50))) + "ab";
    return random
        .ints(random.nextInt(most + 1), 0, sample.length())
        .mapToObj(at ->
            sample.substring(at, Math.min(sample.length(), at + random.nextInt(1, longest + 1))))
        .distinct()
        .toList();
  }

  /// Each row as one character for each of its codes. Not always the longest piece is taken.
  private List<String> tokenize(List<String> rows, List<String> pieces, int longest) {
    Map<String, Integer> codeOf = new HashMap<>();
    pieces.forEach(piece -> codeOf.put(piece, codeOf.size()));
    List<String> coded = new ArrayList<>();
    for (String row : rows) {
      StringBuilder codes = new StringBuilder();
      for (int at = 0; at < row.length(); ) {
        int length = Math.min(random.nextInt(10) == 0 ? 2 : longest, row.length() - at);
        while (length > 1 && !codeOf.containsKey(row.substring(at, at + length))) {
          length--;
        }
        Integer code = codeOf.get(row.substring(at, at + length));
        codes.append(code == null ? "\u00ff" + row.charAt(at) : Character.toString(code));
        at += length;
      }
      coded.add(codes.toString());
    }
    return coded;
  }

  private Type lengthType(List<String> rows) {
    return below.indexType(rows.stream().mapToInt(String::length).max().orElse(0), true);
  }

  private ArrayTree lengths(Type lengthType, List<String> rows) {
    return below.encode(lengthType, Cascade.map(rows, row -> (long) ((String) row).length()));
  }

  private ArrayTree fsst() {
    List<String> rows = withGarbage();
    List<String> symbols =
        pieces(rows, 255, 8).stream()
            .sorted(Comparator.comparing(symbol -> (symbol.length() + 6) % 8))
            .toList();
    Bytes table = new Bytes();
    Bytes sizes = new Bytes();
    for (String symbol : symbols) {
      table.raw(symbol).raw(new byte[8 - symbol.length()]);
      sizes.fixed(1, symbol.length());
    }
    List<String> codes = tokenize(rows, symbols, 8);
    Type lengthType = lengthType(rows);
    Bytes metadata = new Bytes().ptype(1, lengthType);
    ArrayTree tree = new ArrayTree("vortex.fsst", metadata).buffer(table, 8).buffer(sizes);
    if (random.nextInt(3) == 0) {
      // The form before 0.59.
      return tree.children(varBin(codes), lengths(lengthType, rows));
    }
    Joined joined = join(codes);
    metadata.ptype(2, joined.offsetType());
    return tree.buffer(new Bytes().raw(joined.all()))
        .children(lengths(lengthType, rows), joined.offsets(), validity());
  }

  private ArrayTree onPair() {
    List<String> rows = withGarbage();
    Set<String> distinct = new TreeSet<>(pieces(rows, 300, 16));
    (String.join("", rows) + "\0")
        .chars()
        .distinct()
        .forEach(c -> distinct.add(Character.toString(c)));
    List<String> tokens = List.copyOf(distinct);
    Bytes bytes = new Bytes();
    List<Object> tokenOffsets = new ArrayList<>(List.of(0L));
    tokens.forEach(token -> tokenOffsets.add((long) bytes.raw(token).size()));
    Joined joined = join(tokenize(rows, tokens, 16));
    Type lengthType = lengthType(rows);
    Type tokenOffsetType = below.indexType(bytes.size(), true);
    Type codeType = below.indexType(tokens.size(), true);
    return new ArrayTree(
            "vortex.onpair",
            new Bytes()
                .ptype(1, lengthType)
                .number(2, random.nextBoolean() ? 12 : 0)
                .number(3, tokens.size())
                .number(4, joined.all().length())
                .ptype(5, tokenOffsetType)
                .ptype(6, codeType)
                .ptype(7, joined.offsetType()))
        .buffer(bytes.raw(new byte[16 - tokens.getLast().length()]))
        .children(
            below.encode(tokenOffsetType, tokenOffsets),
            below.encode(
                codeType, joined.all().chars().mapToObj(code -> (Object) (long) code).toList()),
            joined.offsets(),
            lengths(lengthType, rows),
            validity());
  }
}
