package dev.eddy.encodings.json;

import dev.eddy.memory.Span;

/// Walks the members of an object that [JsonText] wrote, and so trusts its syntax.
final class JsonMembers {
  private JsonMembers() {}

  /// Where the key or value that starts at `from` ends.
  static long skip(Span json, long from) {
    int depth = 0;
    boolean quoted = false;
    for (long at = from; ; at++) {
      byte next = json.getByte(at);
      if (quoted) {
        quoted = next != '"';
        at += next == '\\' ? 1 : 0;
      } else if (depth == 0 && (next == ':' || next == ',' || next == '}')) {
        return at;
      } else {
        quoted = next == '"';
        depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
      }
    }
  }

  /// Orders the key that starts at `from`, without its escapes, against the bytes of a name.
  static int compareKey(Span json, long from, byte[] name) {
    int compared = 0;
    for (long at = from + 1; json.getByte(at) != '"'; compared++) {
      int next = json.getByte(at++) & 0xFF;
      if (next == '\\' && json.getByte(at) == 'u') {
        next =
            16 * Character.digit(json.getByte(at + 3), 16)
                + Character.digit(json.getByte(at + 4), 16);
        at += 5;
      } else if (next == '\\') {
        next = JsonText.ESCAPED.charAt(JsonText.ESCAPE_LETTERS.indexOf(json.getByte(at++)));
      }
      int order = compared == name.length ? 1 : next - (name[compared] & 0xFF);
      if (order != 0) {
        return order;
      }
    }
    return compared - name.length;
  }
}
