package dev.eddy.arrowschema;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.jr.ob.JSON;
import dev.eddy.error.UnsupportedException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A value in a file's JSON metadata. Whatever is absent, or of another shape, reads as empty.
public record Json(@Nullable Object value) {
  /// Python writes `NaN` and `Infinity`.
  private static final JSON PARSER =
      JSON.builder(JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build())
          .build();

  /// @param what the metadata, for messages
  public static Json parse(String text, String what) {
    try {
      return new Json(text.isBlank() ? null : PARSER.anyFrom(text));
    } catch (IOException e) {
      throw new UnsupportedException(what + " is not JSON", e);
    }
  }

  public Json get(String name) {
    return new Json(value instanceof Map<?, ?> members ? members.get(name) : null);
  }

  public List<Json> elements() {
    return value instanceof List<?> list ? list.stream().map(Json::new).toList() : List.of();
  }

  public String text() {
    return value == null ? "" : value.toString();
  }
}
