import org.jspecify.annotations.NullMarked;

/// Expressions, plans, the optimizer and zone proofs.
@NullMarked
module dev.eddy.plan {
  requires transitive dev.eddy.table;
  requires static org.jspecify;

  exports dev.eddy.expr;
  exports dev.eddy.plan.bind to
      dev.eddy,
      dev.eddy.cli;
  exports dev.eddy.plan.logical to
      dev.eddy;
  exports dev.eddy.plan.node to
      dev.eddy;
  exports dev.eddy.plan.scan to
      dev.eddy;
  exports dev.eddy.plan.syntax to
      dev.eddy,
      dev.eddy.cli,
      dev.eddy.jdbc;
  exports dev.eddy.plan.term to
      dev.eddy;
  exports dev.eddy.plan.zone to
      dev.eddy;
}
