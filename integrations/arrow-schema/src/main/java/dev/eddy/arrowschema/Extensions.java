package dev.eddy.arrowschema;

import dev.eddy.data.DataType;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// The extension types whose stored values alone would mislead. Any other is read as its storage,
/// as Arrow's specification asks.
final class Extensions {
  private static final Storage I8 = new Storage.Fixed(1, DataType.i8());
  private static final Storage I64 = new Storage.Fixed(8, DataType.i64());
  private static final Storage SIXTEEN_BYTES = new Storage.Fixed(16, DataType.binary());

  private Extensions() {}

  /// @param metadata the field's, which may name an extension
  static Storage apply(Storage storage, Map<String, String> metadata, String path) {
    Supplier<Json> details =
        () ->
            Json.parse(
                metadata.getOrDefault("ARROW:extension:metadata", ""),
                "the metadata of column \"" + path + "\"");
    return switch (metadata.getOrDefault("ARROW:extension:name", "")) {
      case String name when name.equals("arrow.uuid") && storage.equals(SIXTEEN_BYTES) ->
          new Storage.Fixed(16, DataType.uuid());
      case String name when name.equals("arrow.bool8") && storage.equals(I8) ->
          new Storage.Counts(1, new Conversion.Bool8());
      case String name when name.equals("arrow.opaque") && storage.equals(SIXTEEN_BYTES) ->
          duckDbIntegers(details.get());
      case String name when name.equals("pandas.period") && storage.equals(I64) ->
          new Storage.Counts(8, Period.of(details.get().get("freq").text(), path));
      case String name when name.equals("pandas.interval") && storage instanceof Storage.Structs ->
          new Storage.Structs(details.get().get("closed").text());
      case "arrow.fixed_shape_tensor", "arrow.variable_shape_tensor" -> {
        if (isPermuted(details.get().get("permutation").elements())) {
          throw FieldReader.refusal(path, "a tensor with permuted dimensions");
        }
        yield storage;
      }
      default -> storage;
    };
  }

  private static Storage duckDbIntegers(Json opaque) {
    return switch (opaque.get("vendor_name").text() + " " + opaque.get("type_name").text()) {
      case "DuckDB hugeint" -> new Storage.WideIntegers(true);
      case "DuckDB uhugeint" -> new Storage.WideIntegers(false);
      default -> SIXTEEN_BYTES;
    };
  }

  private static boolean isPermuted(List<Json> order) {
    return IntStream.range(0, order.size())
        .anyMatch(i -> !order.get(i).text().equals(Integer.toString(i)));
  }
}
