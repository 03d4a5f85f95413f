package dev.eddy.plan.syntax;

import dev.eddy.error.BadQueryException;
import dev.eddy.error.UnsupportedException;
import dev.eddy.memory.text.Sql;
import dev.eddy.plan.syntax.Lexer.Kind;
import dev.eddy.plan.syntax.Lexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The parsers' position in some SQL: the current token, and a look at the one after.
final class Tokens {
  private final Lexer lexer;
  private Token current;
  private @Nullable Token next;

  Tokens(String text) {
    lexer = new Lexer(text);
    current = lexer.next();
  }

  Token current() {
    return current;
  }

  Place place() {
    return current.place();
  }

  Token peek() {
    if (next == null) {
      next = lexer.next();
    }
    return next;
  }

  boolean at(String key) {
    return current.key().equals(key);
  }

  boolean at(Kind kind) {
    return current.kind() == kind;
  }

  boolean at(String first, String second) {
    return at(first) && peek().key().equals(second);
  }

  /// Passes the current token, and returns it.
  Token advance() {
    Token passed = current;
    current = peek();
    next = null;
    return passed;
  }

  boolean accept(String key) {
    boolean found = at(key);
    if (found) {
      advance();
    }
    return found;
  }

  /// Passes two tokens, or neither.
  boolean accept(String first, String second) {
    return at(first, second) && accept(first) && accept(second);
  }

  void expect(String key) {
    if (!accept(key)) {
      throw expected(key);
    }
  }

  /// A name where no keyword could stand, so that keywords serve too.
  String anyName() {
    if (!at(Kind.WORD) && !at(Kind.QUOTED_NAME)) {
      throw expected("a name");
    }
    return advance().text();
  }

  String text() {
    if (!at(Kind.TEXT)) {
      throw expected("text in 'single quotes'");
    }
    return advance().text();
  }

  /// One or more items with commas between them.
  <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(","));
    return items;
  }

  /// As [#list], in parentheses.
  <T> List<T> enclosedList(Supplier<T> item) {
    expect("(");
    List<T> items = list(item);
    if (!accept(")")) {
      throw expected("a comma or )");
    }
    return items;
  }

  BadQueryException expected(String what) {
    String found =
        switch (current.kind()) {
          case END -> "the end";
          case TEXT -> Sql.text(current.text());
          case QUOTED_NAME -> Sql.quoted(current.text());
          default -> current.text();
        };
    return Lexer.error(place(), "expected " + what + ", but found " + Sql.brief(found));
  }

  /// The error for SQL that is valid, and that Eddy lacks. Its cause tells it from a mistake.
  BadQueryException lacks(String feature) {
    String reason = "Eddy does not support " + feature;
    return new BadQueryException(
        String.valueOf(place().error(reason).getMessage()), new UnsupportedException(reason));
  }
}
