package dev.eddy.cli.inspect;

import dev.eddy.cli.text.Units;
import dev.eddy.memory.print.Display;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// One line of the layout tree, standing for all the siblings that are stored alike.
final class Outline {
  private static final int MAX_NAME_WIDTH = 40;
  private static final int MAX_NAMES = 3;

  /// A struct with more fields than this has those that are stored alike listed together.
  private static final int MAX_SEPARATE_FIELDS = 32;

  private final List<String> roles = new ArrayList<>();
  private final String what;
  private final Map<String, Outline> children = new LinkedHashMap<>();
  private long count;
  private long rows;

  /// The bytes of its own segments, without its children's.
  private long bytes;

  Outline(String role, String what) {
    roles.add(role);
    this.what = what;
  }

  /// Counts a child in, and returns the line that stands for it.
  Outline add(String role, String childWhat, long childRows, long childBytes) {
    String key = role.length() + ":" + role + childWhat;
    Outline child = children.get(key);
    if (child == null) {
      child = new Outline(role, childWhat);
      children.put(key, child);
    }
    child.count++;
    child.rows += childRows;
    child.bytes += childBytes;
    return child;
  }

  /// Draws the children, and everything below them.
  void drawChildren(String indent, boolean branches, StringBuilder out) {
    List<Outline> lines = grouped();
    for (int i = 0; i < lines.size(); i++) {
      boolean last = i == lines.size() - 1;
      out.append(indent).append(!branches ? "" : last ? "└─ " : "├─ ");
      lines.get(i).drawLine(out);
      lines.get(i).drawChildren(indent + (!branches ? "" : last ? "   " : "│  "), true, out);
    }
  }

  private void drawLine(StringBuilder out) {
    for (int i = 0; i < Math.min(roles.size(), MAX_NAMES); i++) {
      out.append(i == 0 ? "" : ", ").append(Display.line(roles.get(i), MAX_NAME_WIDTH));
    }
    if (roles.size() > MAX_NAMES) {
      out.append(" and ").append(Units.number(roles.size() - MAX_NAMES)).append(" more");
    }
    out.append(": ").append(count > 1 ? Units.number(count) + " × " : "");
    out.append(Display.line(what));
    if (bytes > 0) {
      out.append("  [").append(Units.count(rows, "row")).append(", ");
      out.append(Units.bytes(bytes)).append(']');
    }
    out.append('\n');
  }

  private List<Outline> grouped() {
    if (children.size() <= MAX_SEPARATE_FIELDS) {
      return List.copyOf(children.values());
    }
    Map<String, Outline> byShape = new LinkedHashMap<>();
    for (Outline child : children.values()) {
      Outline alike = byShape.putIfAbsent(child.shape(new StringBuilder()).toString(), child);
      if (alike != null) {
        alike.roles.addAll(child.roles);
        alike.absorb(child);
      }
    }
    return List.copyOf(byShape.values());
  }

  private StringBuilder shape(StringBuilder out) {
    out.append(what).append('{');
    for (Map.Entry<String, Outline> child : children.entrySet()) {
      child.getValue().shape(out.append(child.getKey()));
    }
    return out.append('}');
  }

  private void absorb(Outline alike) {
    count += alike.count;
    rows += alike.rows;
    bytes += alike.bytes;
    for (Map.Entry<String, Outline> child : alike.children.entrySet()) {
      Outline own = children.putIfAbsent(child.getKey(), child.getValue());
      if (own != null) {
        own.absorb(child.getValue());
      }
    }
  }
}
