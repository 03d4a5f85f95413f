package dev.eddy.plan.bind;

import static dev.eddy.plan.bind.Arguments.call;
import static dev.eddy.plan.bind.FunctionTable.ANY;

import dev.eddy.data.DataType.Kind;
import dev.eddy.memory.text.RegexSyntax;
import dev.eddy.memory.type.Type;
import dev.eddy.plan.term.Literals;
import dev.eddy.plan.term.Matching;
import dev.eddy.plan.term.RegexFunction;
import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.TextFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds the functions of text, regular expressions included.
final class TextFunctions {
  private static final Type TEXT = Type.UTF8;
  private static final Type INTEGER = Type.I64;

  private TextFunctions() {}

  static void addTo(FunctionTable table) {
    add(table, TextFunction.LOWER, TEXT, 1, List.of(TEXT), "lower", "lcase");
    add(table, TextFunction.UPPER, TEXT, 1, List.of(TEXT), "upper", "ucase");
    add(table, TextFunction.STRLEN, INTEGER, 1, List.of(TEXT), "strlen");
    add(table, TextFunction.ASCII, Type.I32, 1, List.of(TEXT), "ascii");
    add(table, TextFunction.UNICODE, Type.I32, 1, List.of(TEXT), "unicode", "ord");
    add(table, TextFunction.CHR, TEXT, 1, List.of(INTEGER), "chr");
    add(table, TextFunction.STRPOS, INTEGER, 2, List.of(TEXT, TEXT), "strpos", "instr");
    add(
        table,
        TextFunction.SUBSTRING,
        TEXT,
        2,
        List.of(TEXT, INTEGER, INTEGER),
        "substring",
        "substr");
    add(table, TextFunction.LEFT, TEXT, 2, List.of(TEXT, INTEGER), "left");
    add(table, TextFunction.RIGHT, TEXT, 2, List.of(TEXT, INTEGER), "right");
    add(table, TextFunction.TRIM, TEXT, 1, List.of(TEXT, TEXT), "trim");
    add(table, TextFunction.LTRIM, TEXT, 1, List.of(TEXT, TEXT), "ltrim");
    add(table, TextFunction.RTRIM, TEXT, 1, List.of(TEXT, TEXT), "rtrim");
    add(table, TextFunction.SPLIT_PART, TEXT, 3, List.of(TEXT, TEXT, INTEGER), "split_part");
    add(table, TextFunction.REPLACE, TEXT, 3, List.of(TEXT, TEXT, TEXT), "replace");
    add(table, TextFunction.LPAD, TEXT, 3, List.of(TEXT, INTEGER, TEXT), "lpad");
    add(table, TextFunction.RPAD, TEXT, 3, List.of(TEXT, INTEGER, TEXT), "rpad");
    add(table, TextFunction.REPEAT, TEXT, 2, List.of(TEXT, INTEGER), "repeat");
    add(table, TextFunction.REVERSE, TEXT, 1, List.of(TEXT), "reverse");
    add(
        table,
        TextFunction.STRING_SPLIT,
        Type.list(TEXT.nullable()),
        2,
        List.of(TEXT, TEXT),
        "string_split",
        "str_split",
        "string_to_array",
        "split");
    table.add(2, 2, in -> search(TextFunction.STARTS_WITH, in), "starts_with", "prefix");
    table.add(2, 2, in -> search(TextFunction.ENDS_WITH, in), "ends_with", "suffix");
    table.add(2, 2, TextFunctions::join, "||");
    table.add(1, ANY, in -> new Term.Call(TextFunction.CONCAT, printed(in), TEXT), "concat");
    table.add(2, ANY, TextFunctions::concatWithSeparator, "concat_ws");
    table.add(2, 3, in -> regex(RegexFunction.REGEXP_MATCHES, null, 2, in), "regexp_matches");
    table.add(2, 3, in -> regex(RegexFunction.REGEXP_FULL_MATCH, null, 2, in), "regexp_full_match");
    table.add(2, 4, TextFunctions::extract, "regexp_extract");
    table.add(3, 4, in -> regex(RegexFunction.REGEXP_REPLACE, in.text(2), 3, in), "regexp_replace");
  }

  /// Adds a function of text and integers, whose arguments after the first `least` are optional.
  private static void add(
      FunctionTable table,
      TextFunction function,
      Type result,
      int least,
      List<Type> takes,
      String... names) {
    table.add(
        least,
        takes.size(),
        in -> {
          List<Term> operands = new ArrayList<>();
          for (int i = 0; i < in.count(); i++) {
            operands.add(takes.get(i).isInteger() ? in.integer(i) : in.text(i));
          }
          return call(function, result, operands);
        },
        names);
  }

  /// A search for a literal becomes a LIKE, which runs on encoded bytes and may prune zones.
  static Term search(TextFunction function, Arguments in) {
    String wanted = in.literal(1);
    if (wanted == null) {
      return call(function, Type.BOOL, in.text(0), in.text(1));
    }
    String pattern =
        (function == TextFunction.STARTS_WITH ? "" : "%")
            + wanted.replaceAll("[%_!]", "!$0")
            + (function == TextFunction.ENDS_WITH ? "" : "%");
    return in.operations.like(in.text(0), Literals.of(pattern), new Matching(false, '!'), in.node);
  }

  /// Each argument as text.
  private static List<Term> printed(Arguments in) {
    List<Term> texts = new ArrayList<>();
    for (Term value : in.values()) {
      texts.add(
          value.type().kind() == Kind.UTF8
              ? value
              : in.operations.convert(value, TEXT, false, in.node));
    }
    return texts;
  }

  /// A chain becomes one call, so that each piece is copied once.
  private static Term join(Arguments in) {
    boolean binary =
        (in.kind(0) == Kind.BINARY && isBytes(in, 1))
            || (in.kind(1) == Kind.BINARY && isBytes(in, 0));
    List<Term> pieces = new ArrayList<>();
    for (Term side : binary ? in.coercion.unify(in.values(), "||", in.node) : printed(in)) {
      pieces.addAll(
          side instanceof Term.Call chain && chain.function() == TextFunction.JOIN
              ? chain.operands()
              : List.of(side));
    }
    return call(TextFunction.JOIN, binary ? Type.BINARY : TEXT, pieces);
  }

  private static boolean isBytes(Arguments in, int index) {
    return in.kind(index) == Kind.BINARY || in.kind(index) == Kind.NULL;
  }

  private static Term concatWithSeparator(Arguments in) {
    Type type = in.text(0).type();
    return new Term.Call(
        TextFunction.CONCAT_WS, printed(in), TEXT.withNullability(type.isNullable()));
  }

  /// The group may be left out before the options.
  private static Term extract(Arguments in) {
    boolean hasGroup = in.count() == 4 || (in.count() == 3 && in.kind(2) != Kind.UTF8);
    Term group = hasGroup ? in.integer(2) : Literals.of(0L);
    return regex(RegexFunction.REGEXP_EXTRACT, group, hasGroup ? 3 : 2, in);
  }

  /// @param third the group or the replacement, if the function takes one
  /// @param optionsAt where the options stand, if they are given
  private static Term regex(
      RegexFunction function, @Nullable Term third, int optionsAt, Arguments in) {
    boolean replaces = function == RegexFunction.REGEXP_REPLACE;
    Term options =
        optionsAt < in.count()
            ? in.text(optionsAt, text -> RegexSyntax.compile("", text, replaces))
            : Literals.of("");
    String known = options instanceof Term.Literal literal ? literal.text() : null;
    Term pattern =
        known == null ? in.text(1) : in.text(1, text -> RegexSyntax.compile(text, known, replaces));
    return third == null
        ? call(function, Type.BOOL, in.text(0), pattern, options)
        : call(function, TEXT, in.text(0), pattern, third, options);
  }
}
