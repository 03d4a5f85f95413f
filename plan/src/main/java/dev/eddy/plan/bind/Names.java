package dev.eddy.plan.bind;

import dev.eddy.data.DataType.Kind;
import dev.eddy.error.BadQueryException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.text.Sql;
import dev.eddy.memory.text.TypeNames;
import dev.eddy.memory.type.Fields;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.syntax.Place;
import dev.eddy.plan.syntax.Syntax;
import dev.eddy.plan.term.ScalarFunction;
import dev.eddy.plan.term.Term;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Finds what a name means, or the nearest to suggest.
final class Names {
  private static final int LISTED = 8;

  /// Only this many characters of two names are compared, since the cost is their product.
  private static final int COMPARED = 64;

  private Names() {}

  /// The position of the name that is exactly `name`; or else, if only one is, that is `name` in
  /// any letter case; or else -1.
  static int indexOf(List<String> names, String name) {
    int found = names.indexOf(name);
    if (found >= 0) {
      return found;
    }
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).equalsIgnoreCase(name)) {
        if (found >= 0) {
          return -1;
        }
        found = i;
      }
    }
    return found;
  }

  static int indexOf(Fields fields, String name) {
    int exact = fields.indexOf(name);
    return exact >= 0 ? exact : indexOf(fields.names(), name);
  }

  /// The exact names of the fields that the parts of `node`, from `first` on, mean within a column.
  static List<String> fields(Type column, Syntax.Name node, int first) {
    List<String> parts = node.parts();
    List<String> exact = new ArrayList<>();
    Type type = column;
    for (int i = first; i < parts.size(); i++) {
      int index = fieldNumber(Sql.path(parts.subList(0, i)), type, parts.get(i), node);
      exact.add(type.fields().name(index));
      type = type.fields().type(index);
    }
    return exact;
  }

  /// A field of a computed struct.
  static Term field(Term struct, String name, Syntax at) {
    Type type = struct.type();
    int index = fieldNumber(Sql.brief(struct), type, name, at);
    return new Term.Call(
        new ScalarFunction.Field(index, type.fields().name(index)),
        List.of(struct),
        type.fieldAsSeen(index));
  }

  private static int fieldNumber(String owner, Type type, String name, Syntax at) {
    if (type.kind() != Kind.STRUCT) {
      requireSupported(owner, type);
      throw at.error(
          "%s is %s, not a struct, so it has no field %s"
              .formatted(owner, TypeNames.of(type), Sql.quoted(name)));
    }
    int index = indexOf(type.fields(), name);
    if (index < 0) {
      throw at.error(
          owner
              + " has no field "
              + Sql.quoted(name)
              + advice(name, type.fields().names(), "fields"));
    }
    return index;
  }

  /// An error that points at a place, if there is one.
  static BadQueryException error(@Nullable Place at, String message) {
    return at == null ? new BadQueryException(message) : at.error(message);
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

  /// What to add to the message that `name` is unknown: the nearest candidate, or else some of
  /// them.
  ///
  /// @param plural what the candidates are
  static String advice(String name, List<String> candidates, String plural) {
    String nearest = nearest(name, candidates);
    if (nearest != null) {
      return ". Did you mean " + Sql.quoted(nearest) + "?";
    }
    int count = candidates.size();
    String some = Sql.join(candidates.subList(0, Math.min(count, LISTED)), ", ", Sql::name);
    String more = count > LISTED ? " and " + (count - LISTED) + " more" : "";
    return count == 0 ? "" : ". The " + plural + " are " + some + more;
  }

  /// Null if none is near.
  static @Nullable String nearest(String name, Collection<String> candidates) {
    String nearest = null;
    int best = Math.min(name.length(), COMPARED) / 2 + 1;
    for (String candidate : candidates) {
      int distance = distance(folded(name), folded(candidate));
      if (distance < best) {
        best = distance;
        nearest = candidate;
      }
    }
    return nearest;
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
}
