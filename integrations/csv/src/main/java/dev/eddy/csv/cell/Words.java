package dev.eddy.csv.cell;

/// Words with a meaning of their own in a cell, in any case.
public final class Words {
  private static final String[] TRUE_OR_FALSE = {"true", "false"};
  private static final String[] YES = {"true", "t", "yes", "y", "1"};
  private static final String[] NO = {"false", "f", "no", "n", "0"};
  private static final String[] TOTALS = {
    "total", "totals", "total:", "grand total", "sum", "summe", "gesamt", "totaal", "totale"
  };
  private static final String[] MISSING =
      """
      n/a na n.a. <na> nat null (null) none nil \\n - -- --- \u2013 \u2014 ? . .. 0000-00-00 \
      #n/a #na #div/0! #value! #ref! #num! #name? #null!\
      """
          .split(" ");

  private Words() {}

  /// Whether a cell says that there is no value. It does so only in a column that is not text.
  public static boolean isMissing(Cell cell) {
    return cell.isAnyOf(MISSING) || cell.is("0000-00-00 00:00:00");
  }

  public static boolean isTrueOrFalse(Cell cell) {
    return cell.isAnyOf(TRUE_OR_FALSE);
  }

  public static boolean isYes(Cell cell) {
    return cell.isAnyOf(YES);
  }

  public static boolean isNo(Cell cell) {
    return cell.isAnyOf(NO);
  }

  public static boolean isTotal(Cell cell) {
    return !Cell.isDigit(cell.peek(0)) && cell.isAnyOf(TOTALS);
  }
}
