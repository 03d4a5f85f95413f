package dev.eddy.plan.bind;

import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.data.DataType.Kind;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.Term;
import dev.eddy.table.ColumnPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Finds the column that a name means, or the nearest to suggest.
final class Names {
  private static final int LISTED = 8;

  /// Only this many characters of two names are compared, since the cost is their product.
  private static final int COMPARED = 64;

  private Names() {}

  /// @throws BadQueryException if there is no such column or field
  static ColumnPath resolve(Fields schema, Syntax.Name node) {
    List<String> parts = node.parts();
    List<Integer> path = new ArrayList<>();
    Type type = Type.struct(schema);
    for (String part : parts) {
      if (type.kind() != Kind.STRUCT) {
        String owner = Sql.path(parts.subList(0, path.size()));
        requireSupported(owner, type);
        throw node.error(
            owner
                + " is "
                + TypeNames.of(type)
                + ", not a struct, so it has no field "
                + Sql.quoted(part));
      }
      int index = type.fields().indexOf(part);
      if (index < 0) {
        throw node.error(unknown(schema, parts, path.size(), type.fields()));
      }
      path.add(index);
      type = type.fields().type(index);
    }
    return new ColumnPath(parts, 0);
  }

  /// The selected column that `node` names, if it is a name of one part and there is one.
  static @Nullable Term selected(List<Binder.Output> outputs, Syntax node) {
    String name = node.bareName();
    if (name != null) {
      for (Binder.Output output : outputs) {
        if (output.name().equals(name)) {
          return output.term();
        }
      }
    }
    return null;
  }

  static void requireSupported(Object column, Type type) {
    switch (type.kind()) {
      case UNSUPPORTED ->
          throw new UnsupportedException(
              "column "
                  + column
                  + " holds a type that Eddy cannot read: "
                  + type
                  + ". Select the other columns by name.");
      case STRUCT -> type.fields().types().forEach(field -> requireSupported(column, field));
      case LIST, FIXED_SIZE_LIST, MAP -> requireSupported(column, type.element());
      default -> {}
    }
  }

  private static String unknown(Fields schema, List<String> parts, int depth, Fields fields) {
    String name = parts.get(depth);
    String problem =
        depth == 0
            ? "unknown column " + Sql.quoted(name)
            : Sql.path(parts.subList(0, depth)) + " has no field " + Sql.quoted(name);
    String dotted = String.join(".", parts);
    if (schema.indexOf(dotted) >= 0) {
      return problem + ". Did you mean " + Sql.quoted(dotted) + ", in double quotes?";
    }
    String nearest = null;
    int best = Math.min(name.length(), COMPARED) / 2 + 1;
    for (String candidate : fields.names()) {
      int distance = distance(folded(name), folded(candidate));
      if (distance < best) {
        best = distance;
        nearest = candidate;
      }
    }
    if (nearest != null) {
      return problem
          + ". Did you mean "
          + Sql.quoted(nearest)
          + "?"
          + (nearest.equalsIgnoreCase(name) ? " Names are case-sensitive." : "");
    }
    String some =
        Sql.join(fields.names().subList(0, Math.min(fields.size(), LISTED)), ", ", Sql::name);
    String more = fields.size() > LISTED ? " and " + (fields.size() - LISTED) + " more" : "";
    return problem
        + (fields.size() == 0
            ? ""
            : ". The " + (depth == 0 ? "columns" : "fields") + " are " + some + more);
  }

  private static String folded(String name) {
    return name.substring(0, Math.min(name.length(), COMPARED)).toLowerCase(Locale.ROOT);
  }

  /// Edits from one name to the other, where swapping neighbours is one edit, and leaving off the
  /// start or the end of the candidate is at most two.
  private static int distance(String name, String candidate) {
    int[][] edits = new int[name.length() + 1][candidate.length() + 1];
    for (int i = 0; i <= name.length(); i++) {
      for (int j = 0; j <= candidate.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int change = name.charAt(i - 1) == candidate.charAt(j - 1) ? 0 : 1;
        edits[i][j] =
            Math.min(edits[i - 1][j - 1] + change, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && name.charAt(i - 1) == candidate.charAt(j - 2)
            && name.charAt(i - 2) == candidate.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return Math.min(
        edits[name.length()][candidate.length()], candidate.contains(name) ? 2 : Integer.MAX_VALUE);
  }

  /// A field of a computed struct.
  static Term field(Term struct, String name, Syntax at) {
    int index = struct.type().fields().indexOf(name);
    return new Term.Call(new ScalarFunction.Field(index, name), List.of(struct), struct.type().fieldAsSeen(index));
  }
}
