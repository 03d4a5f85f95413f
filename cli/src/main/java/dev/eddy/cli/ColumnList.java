package dev.eddy.cli;

import dev.eddy.data.Schema;
import java.util.ArrayList;
import java.util.List;

/// Splits a list of columns and expressions at its commas.
final class ColumnList {
  private ColumnList() {}

  /// An item is the longest exact column name that stands between commas, whatever it contains.
  /// Failing that it is SQL, and runs to the next comma outside quotes and parentheses.
  static List<String> split(String list, Schema schema) {
    int longestName = 0;
    for (int i = 0; i < schema.size(); i++) {
      longestName = Math.max(longestName, schema.name(i).length());
    }
    List<String> items = new ArrayList<>();
    for (int start = 0, end; start <= list.length(); start = end + 1) {
      end = endOfName(list, start, schema, longestName);
      // People put a space after a comma.
      while (end < 0 && start < list.length() && Character.isWhitespace(list.charAt(start))) {
        end = endOfName(list, ++start, schema, longestName);
      }
      if (end >= 0) {
        items.add(list.substring(start, end));
      } else {
        end = endOfSql(list, start);
        items.add(list.substring(start, end).stripTrailing());
      }
    }
    return items;
  }

  private static int endOfName(String list, int start, Schema schema, int longestName) {
    for (int end = Math.min(list.length(), start + longestName); end >= start; end--) {
      if ((end == list.length() || list.charAt(end) == ',')
          && schema.indexOf(list.substring(start, end)) >= 0) {
        return end;
      }
    }
    return -1;
  }

  private static int endOfSql(String list, int start) {
    int depth = 0;
    char quote = 0;
    for (int at = start; at < list.length(); at++) {
      char c = list.charAt(at);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '\'' || c == '"') {
        quote = c;
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (c == ',' && depth <= 0) {
        return at;
      }
    }
    return list.length();
  }
}
