import org.jspecify.annotations.NullMarked;

/// Expressions, plans, the optimizer and zone proofs.
@NullMarked
module dev.eddy.plan {
  requires transitive dev.eddy.io;
  requires static org.jspecify;

  exports dev.eddy.expr;
  exports dev.eddy.plan to
      dev.eddy;
  exports dev.eddy.plan.node to
      dev.eddy;
  exports dev.eddy.plan.bind to
      dev.eddy,
      dev.eddy.cli;
  exports dev.eddy.plan.syntax to
      dev.eddy;
  exports dev.eddy.plan.term to
      dev.eddy;
}
