package dev.sqlwright.lint;

import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.syntax.Parser;
import dev.sqlwright.text.Position;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The comments that silence findings: {@code -- sqlwright: ignore[rule, rule]}, at the end of the
 * finding's line or alone above it. The linter lets one on a statement's first line stand for the
 * first finding of each rule in that statement.
 */
final class Suppressions {
  private static final String MARK = "sqlwright:";
  private static final String ANY_RULE = "*";

  private final Source script;
  private final Dialect dialect;
  private final IdentityHashMap<Source, Map<Integer, Set<String>>> bySource =
      new IdentityHashMap<>(2);

  Suppressions(Source script, Dialect dialect) {
    this.script = script;
    this.dialect = dialect;
  }

  boolean cover(String rule, Span span) {
    // The body of a procedure is a source of its own, and a string to the script around it.
    return cover(rule, span.source(), span) || cover(rule, script, span);
  }

  private boolean cover(String rule, Source source, Span span) {
    Set<String> rules =
        bySource.computeIfAbsent(source, this::read).getOrDefault(span.position().line(), Set.of());
    return rules.contains(rule) || rules.contains(ANY_RULE);
  }

  private Map<Integer, Set<String>> read(Source source) {
    Map<Integer, Set<String>> byLine = new HashMap<>();
    if (!source.text().toLowerCase(Locale.ROOT).contains(MARK)) {
      return byLine;
    }
    List<Span> comments = Parser.comments(source, dialect);
    int nextCode = 0;
    for (int i = comments.size() - 1; i >= 0; i--) {
      Span comment = comments.get(i);
      int after = comment.end();
      while (after < source.text().length()
          && Character.isWhitespace(source.text().charAt(after))) {
        after++;
      }
      boolean beforeComment = i + 1 < comments.size() && comments.get(i + 1).start() == after;
      nextCode = beforeComment ? nextCode : after;
      List<String> rules = rulesIn(comment.text());
      if (!rules.isEmpty()) {
        Position at = comment.position();
        boolean alone =
            source.line(at.line()).chars().limit(at.column() - 1).allMatch(Character::isWhitespace);
        int line = alone ? source.position(nextCode).line() : at.line();
        byLine.computeIfAbsent(line, key -> new HashSet<>()).addAll(rules);
      }
    }
    return byLine;
  }

  private static List<String> rulesIn(String comment) {
    String text = comment.toLowerCase(Locale.ROOT);
    int mark = text.indexOf(MARK);
    String order = mark < 0 ? "" : text.substring(mark + MARK.length()).strip();
    if (!order.startsWith("ignore")) {
      return List.of();
    }
    String rest = order.substring("ignore".length()).strip();
    if (rest.isEmpty() || rest.startsWith("*/") || rest.startsWith("--")) {
      return List.of(ANY_RULE);
    }
    // A slip names no rule, and so silences nothing. What follows the bracket is the reason.
    int end = rest.indexOf(']');
    return List.of((end < 0 ? rest : rest.substring(0, end)).split("[^\\w-]+", -1));
  }
}
