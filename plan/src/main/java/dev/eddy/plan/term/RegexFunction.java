package dev.eddy.plan.term;

import dev.eddy.memory.type.Type;

/// The functions of regular expressions. The operands are the text, the pattern, a group or a
/// replacement if the function takes one, and last the options.
public enum RegexFunction implements NamedFunction {
  REGEXP_MATCHES,
  REGEXP_FULL_MATCH,
  REGEXP_EXTRACT,
  REGEXP_REPLACE;

  @Override
  public boolean canFail(Type result) {
    return true;
  }
}
