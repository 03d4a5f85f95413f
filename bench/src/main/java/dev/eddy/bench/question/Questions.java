package dev.eddy.bench.question;

import static dev.eddy.bench.data.Subject.EVENTS_100;
import static dev.eddy.bench.data.Subject.EVENTS_100K;
import static dev.eddy.bench.data.Subject.EVENTS_10K;
import static dev.eddy.bench.data.Subject.EVENTS_2M;
import static dev.eddy.bench.data.Subject.EVENTS_ALL;
import static dev.eddy.bench.data.Subject.H2O;

import dev.eddy.bench.data.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/// The grid of groups, sorts and expressions. A name is a family and then its variants, joined by
/// `@`: `group@url@100k@5` has five aggregates for each of 100,000 URLs.
public final class Questions {
  private record Keys(String name, List<String> columns) {
    Keys(String name, String... columns) {
      this(name, List.of(columns));
    }
  }

  private static final List<Keys> SINGLE_KEYS =
      List.of(
          new Keys("int", "id"),
          new Keys("wide", "wide"),
          new Keys("text", "code"),
          new Keys("url", "url"),
          new Keys("time", "time_bucket(INTERVAL '1 minute', ts)"));

  private static final List<Keys> KEYS =
      join(
          SINGLE_KEYS,
          List.of(
              new Keys("two", "pair_id", "pair_code"),
              new Keys("four", "quad_url", "quad_id", "quad_wide", "quad_code")));

  private static final List<String> ONE = List.of("sum(amount)");
  private static final List<String> FIVE =
      List.of("count(*)", "sum(amount)", "avg(price)", "min(discount)", "max(price)");

  public static final List<Question> ALL =
      Stream.of(groups(), distincts(), sorts(), tops(), expressions(), h2o())
          .flatMap(List::stream)
          .toList();

  private Questions() {}

  private static <T> List<T> join(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static String name(String family, Keys keys, Subject events) {
    String size = events.name().substring("EVENTS_".length()).toLowerCase(Locale.ROOT);
    return family + "@" + keys.name + "@" + size;
  }

  private static Question grouped(
      String name, Subject subject, List<String> keys, List<String> aggregates) {
    return Question.select(name, subject, join(keys, aggregates)).groupBy(keys);
  }

  private static List<Question> groups() {
    List<Question> questions = new ArrayList<>();
    for (Subject events : List.of(EVENTS_100, EVENTS_10K, EVENTS_100K, EVENTS_2M, EVENTS_ALL)) {
      for (Keys keys : KEYS) {
        for (List<String> aggregates : List.of(ONE, FIVE)) {
          String name = name("group", keys, events) + "@" + aggregates.size();
          questions.add(grouped(name, events, keys.columns, aggregates));
        }
      }
    }
    return questions;
  }

  private static List<Question> distincts() {
    List<Question> questions = new ArrayList<>();
    for (Subject events : List.of(EVENTS_10K, EVENTS_2M)) {
      for (Keys keys : SINGLE_KEYS) {
        String name = name("distinct", keys, events);
        List<String> count = List.of("count(DISTINCT " + keys.columns.getFirst() + ")");
        questions.add(Question.select(name + "@alone", events, count));
        questions.add(grouped(name + "@grouped", events, List.of("region"), count));
      }
    }
    return questions;
  }

  private static List<Question> sorts() {
    List<Question> questions = new ArrayList<>();
    for (Subject events : List.of(EVENTS_10K, EVENTS_ALL)) {
      for (Keys keys : join(KEYS, List.of(new Keys("double", "score")))) {
        for (List<String> others :
            List.of(List.of("amount"), List.of("amount", "price", "discount", "quad_code"))) {
          String name = name("sort", keys, events) + "@" + others.size();
          questions.add(
              Question.select(name, events, join(keys.columns, others)).orderBy(keys.columns));
        }
      }
    }
    return questions;
  }

  /// The keys break ties, so that the ten rows are the same for any engine.
  private static List<Question> tops() {
    return KEYS.stream()
        .map(keys ->
            grouped(name("top", keys, EVENTS_100K), EVENTS_100K, keys.columns, ONE)
                .orderBy(join(List.of("sum(amount) DESC"), keys.columns))
                .limit(10))
        .toList();
  }

  private static Question expression(String name, Subject events, String... columns) {
    return Question.select("expr@" + name, events, List.of(columns));
  }

  private static List<Question> expressions() {
    return List.of(
        expression(
            "case",
            EVENTS_10K,
            "CASE WHEN quantity < 10 THEN amount WHEN price > 500 THEN amount * 2 ELSE 0 END"),
        expression(
            "case-text", EVENTS_10K, "CASE WHEN region < 30 THEN 'north' ELSE pair_code END"),
        expression("coalesce", EVENTS_10K, "coalesce(discount, 0) + quantity"),
        expression("integers", EVENTS_10K, "amount * quantity + id"),
        expression("doubles", EVENTS_10K, "price * quantity - amount"),
        expression("compare", EVENTS_10K, "amount").where("id > quantity * 200"),
        expression("modulo", EVENTS_10K, "amount % 7", "amount % quantity"),
        expression("cast", EVENTS_10K, "CAST(price AS INTEGER)", "CAST(amount AS DOUBLE)"),
        expression("cast-text", EVENTS_10K, "CAST(amount AS VARCHAR)"),
        expression("date-parts", EVENTS_2M, "year(ts)", "month(ts)", "hour(ts)"),
        expression("date-trunc", EVENTS_2M, "date_trunc('month', ts)"),
        expression("lower@10k", EVENTS_10K, "lower(url)"),
        expression("lower@all", EVENTS_ALL, "lower(code)"),
        expression("length@10k", EVENTS_10K, "length(code)"),
        expression("length@all", EVENTS_ALL, "length(url)"),
        expression("like@10k", EVENTS_10K, "amount").where("lower(url) LIKE '%ab%'"),
        expression("like@all", EVENTS_ALL, "amount").where("lower(code) LIKE '%ab%'"));
  }

  /// Those of H2O.ai's ten questions that need no median, window or correlation.
  private static List<Question> h2o() {
    return List.of(
        grouped("h2o@1", H2O, List.of("id1"), List.of("sum(v1)")),
        grouped("h2o@2", H2O, List.of("id1", "id2"), List.of("sum(v1)")),
        grouped("h2o@3", H2O, List.of("id3"), List.of("sum(v1)", "avg(v3)")),
        grouped("h2o@4", H2O, List.of("id4"), List.of("avg(v1)", "avg(v2)", "avg(v3)")),
        grouped("h2o@5", H2O, List.of("id6"), List.of("sum(v1)", "sum(v2)", "sum(v3)")),
        grouped("h2o@7", H2O, List.of("id3"), List.of("max(v1) - min(v2)")),
        grouped(
            "h2o@10",
            H2O,
            List.of("id1", "id2", "id3", "id4", "id5", "id6"),
            List.of("sum(v3)", "count(*)")));
  }
}
