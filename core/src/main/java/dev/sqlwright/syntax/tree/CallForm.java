package dev.sqlwright.syntax.tree;

/** How a call is written. */
public enum CallForm {
  /** With commas between its arguments, or in the one way that its name allows, as EXTRACT is. */
  PLAIN,
  OPERATOR,
  /**
   * {@code TRIM(a FROM b)}, {@code POSITION(a IN b)}, {@code SUBSTRING(a FROM b FOR c)}, OVERLAY.
   */
  KEYWORDS,
  /** {@code SUBSTRING(a FOR n)}, whose second argument is a length and no start. */
  LENGTH_FIRST,
  /**
   * With names or clauses that its bound arguments leave out, as in {@code f(days => n)} and {@code
   * XMLELEMENT(NAME a, x)}.
   */
  LABELLED,
  /** The row that {@code t.*} stands for as an argument. */
  STAR
}
