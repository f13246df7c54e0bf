package dev.sqlwright.syntax;

/** How tightly operators bind, from the loosest. */
final class Precedence {
  static final int NONE = 0;
  static final int OR = 1;
  static final int AND = 2;
  static final int NOT = 3;
  static final int IS = 4;
  static final int COMPARISON = 5;

  /** BETWEEN, IN and LIKE. */
  static final int PREDICATE = 6;

  /** {@code ||}, and bit, JSON and pattern operators. */
  static final int OTHER = 7;

  static final int SUM = 8;
  static final int PRODUCT = 9;
  static final int POWER = 10;

  /** AT TIME ZONE and COLLATE. */
  static final int ZONE = 11;

  private Precedence() {}
}
