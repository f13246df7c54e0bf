package dev.sqlwright.fuzz;

import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.syntax.Samples;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Jazzer's entry for well-formed queries. Mutated text seldom gets past the parser, so here each
 * byte chooses among the alternatives of a grammar whose names all resolve.
 */
public final class QueryFuzzer {
  private static final Map<String, List<String>> RULES = new HashMap<>();

  static {
    for (String rule : Samples.lines("fuzz/grammar.txt")) {
      String[] sides = rule.split(" = ", 2);
      RULES.put(sides[0], List.of(sides[1].split(" \\| ", -1)));
    }
  }

  private final byte[] choices;
  private int next;

  private QueryFuzzer(byte[] choices) {
    this.choices = choices;
  }

  public static void fuzzerTestOneInput(byte[] choices) {
    String sql = query(choices);
    try {
      Subject.exercise(sql, Dialect.REDSHIFT);
    } catch (RuntimeException | AssertionError fault) {
      throw new AssertionError(sql, fault);
    }
  }

  static String query(byte[] choices) {
    StringBuilder sql = new StringBuilder();
    new QueryFuzzer(choices).expand("statement", sql);
    return sql.toString();
  }

  private void expand(String rule, StringBuilder sql) {
    List<String> alternatives = RULES.get(rule);
    int choice = next < choices.length ? Byte.toUnsignedInt(choices[next++]) : 0;
    String[] pieces = alternatives.get(choice % alternatives.size()).split("[{}]", -1);
    for (int i = 0; i < pieces.length; i++) {
      if (i % 2 == 0) {
        sql.append(pieces[i]);
      } else {
        expand(pieces[i], sql);
      }
    }
  }
}
