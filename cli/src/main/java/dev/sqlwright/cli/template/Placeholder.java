package dev.sqlwright.cli.template;

/** A value that nobody supplied. It renders as a name that the SQL parser takes for a parameter. */
record Placeholder(String name) {
  private static final int LONGEST_NAME = 80;

  /** One that is named after {@code expression}, however that was spaced or quoted. */
  static Placeholder of(String expression) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < expression.length() && name.length() < LONGEST_NAME; i++) {
      char c = expression.charAt(i);
      // Two hyphens would open an SQL comment.
      if (Names.isNamePart(c)
          || (".,()[]+-*|=".indexOf(c) >= 0 && !expression.startsWith("--", i))) {
        name.append(c);
      }
    }
    return new Placeholder(name.toString());
  }

  @Override
  public String toString() {
    return "{{" + name + "}}";
  }
}
