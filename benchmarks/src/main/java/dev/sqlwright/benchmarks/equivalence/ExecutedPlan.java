package dev.sqlwright.benchmarks.equivalence;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What PostgreSQL's EXPLAIN (ANALYZE, VERBOSE) printed for a statement. */
record ExecutedPlan(List<String> lines) {
  private static final Pattern SUBQUERY =
      Pattern.compile("^\\s*(?:SubPlan \\d+|InitPlan \\d+ \\(returns (\\$\\d+).*)$");
  private static final Pattern GROUPING =
      Pattern.compile("(Group|Hash) Key:|Unique |SetOp |Limit |\\b(min|max)\\(");
  private static final Pattern EMPTY_JOIN_INPUT = Pattern.compile("->  Hash .*\\(actual .*rows=0 ");
  private static final Pattern KEYS = Pattern.compile("(Group|Hash) Key: ");
  private static final Pattern HEADING_OR_DIRECTION =
      Pattern.compile("^[\\w ]+: | DESC| NULLS \\w+");
  private static final String NEVER_RUN = "(never executed)";

  /**
   * Whether it keeps one of several equal values, as GROUP BY, DISTINCT, UNION, MIN and LIMIT do.
   */
  boolean groups() {
    return lines.stream().anyMatch(GROUPING.asPredicate());
  }

  /**
   * Whether the planner spared the statement some of an input: because another was empty, a filter
   * was false, or nothing read it. A subquery that the author guarded does not count.
   */
  boolean skipsInput() {
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (isGuardedSubquery(i)) {
        while (i + 1 < lines.size() && depth(lines.get(i + 1)) > depth(line)) {
          i++;
        }
      } else if (line.contains(NEVER_RUN)
          || line.contains("One-Time Filter: false")
          || EMPTY_JOIN_INPUT.matcher(line).find()) {
        return true;
      }
    }
    return false;
  }

  /** Whether some step groups by several sets of keys, and so lists several. */
  boolean hasGroupingSets() {
    return IntStream.range(1, lines.size())
        .anyMatch(
            i ->
                KEYS.matcher(lines.get(i - 1)).find()
                    && (KEYS.matcher(lines.get(i)).find() || lines.get(i).contains("Sort Key:")));
  }

  /** Whether a LIMIT takes the first groups of a sort that leaves out one of their columns. */
  boolean limitsPartlySortedGroups() {
    // Each step is followed by its Output, and a sort then by its Sort Key and its Sort Method.
    return IntStream.range(0, lines.size() - 6)
        .anyMatch(
            i ->
                lines.get(i).contains("Limit  (")
                    && lines.get(i + 4).contains("Sort Key: ")
                    && lines.get(i + 6).contains("Aggregate  (")
                    && !items(lines.get(i + 4)).containsAll(items(lines.get(i + 3))));
  }

  private static List<String> items(String line) {
    return List.of(HEADING_OR_DIRECTION.matcher(line).replaceAll("").split(", ", -1));
  }

  /** A subquery that never ran, though some expression asks for its value. */
  private boolean isGuardedSubquery(int at) {
    Matcher heading = SUBQUERY.matcher(lines.get(at));
    if (!heading.matches() || !lines.get(at + 1).contains(NEVER_RUN)) {
      return false;
    }
    String value = heading.group(1);
    return value == null
        || lines.stream()
                .filter(Pattern.compile(Pattern.quote(value) + "\\b").asPredicate())
                .count()
            > 1;
  }

  private static int depth(String line) {
    return line.length() - line.stripLeading().length();
  }
}
