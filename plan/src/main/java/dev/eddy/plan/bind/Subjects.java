package dev.eddy.plan.bind;

import dev.eddy.plan.term.Term;
import dev.eddy.plan.term.Terms;

/// Binds the subject of BETWEEN, IN and `CASE x WHEN`, which is compared with several values.
///
/// Repeating a computed subject in each comparison would cost time exponential in how deeply such
/// expressions nest. So the comparisons are built on a [Term.Subject], and a [Term.Let] computes
/// it.
final class Subjects {
  /// A constant of up to this many parts is repeated, so that `? + 1 BETWEEN low AND high` becomes
  /// tests of columns, which prune zones.
  private static final int SMALL_CONSTANT = 32;

  private Subjects() {}

  /// What the comparisons should use for `subject`: itself if it is cheap to repeat.
  static Term standIn(Term subject) {
    boolean repeated =
        subject instanceof Term.Column
            || (Terms.hasAtMost(subject, SMALL_CONSTANT) && Terms.isConstant(subject));
    return repeated ? subject : new Term.Subject(subject, subject.type());
  }

  /// Completes `body`, whose comparisons use a result of [#standIn].
  static Term share(Term standIn, Term body) {
    return standIn instanceof Term.Subject subject ? Term.Let.of(subject.value(), body) : body;
  }
}
