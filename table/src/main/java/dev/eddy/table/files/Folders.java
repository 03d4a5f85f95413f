package dev.eddy.table.files;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Reads Hive-style `key=value` folders.
public final class Folders {
  private static final String NULL_MARKER = "__HIVE_DEFAULT_PARTITION__";

  private Folders() {}

  public static boolean isPartition(String folder) {
    return folder.indexOf('=') > 0;
  }

  /// The keys and values in the path of `file`, outermost first. Of a repeated key, the innermost
  /// value counts.
  public static Map<String, @Nullable String> of(Path file) {
    List<String> names = new ArrayList<>();
    file.normalize().forEach(name -> names.add(name.toString()));
    return of(names);
  }

  /// As [#of(Path)], for the names of a file's folders and then its own.
  public static Map<String, @Nullable String> of(List<String> names) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (String folder : names.subList(0, Math.max(names.size() - 1, 0))) {
      if (isPartition(folder)) {
        int equals = folder.indexOf('=');
        String value = folder.substring(equals + 1);
        // Tested before unescaping, since text that equals the marker is written with an escape.
        values.put(
            unescape(folder.substring(0, equals)),
            value.equals(NULL_MARKER) ? null : unescape(value));
      }
    }
    return values;
  }

  /// Decodes each `%XX`. Text that would not then be UTF-8 is left as it is.
  private static String unescape(String text) {
    if (text.indexOf('%') < 0) {
      return text;
    }
    byte[] in = text.getBytes(StandardCharsets.UTF_8);
    ByteBuffer out = ByteBuffer.allocate(in.length);
    for (int at = 0; at < in.length; ) {
      boolean escape =
          in[at] == '%'
              && at + 2 < in.length
              && HexFormat.isHexDigit(in[at + 1])
              && HexFormat.isHexDigit(in[at + 2]);
      out.put(
          escape
              ? (byte)
                  (HexFormat.fromHexDigit(in[at + 1]) << 4 | HexFormat.fromHexDigit(in[at + 2]))
              : in[at]);
      at += escape ? 3 : 1;
    }
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(out.flip()).toString();
    } catch (CharacterCodingException e) {
      return text;
    }
  }
}
