package dev.sqlwright.cli.narrate;

import dev.sqlwright.dialect.Functions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table or column in a model's prose that the facts do not have. In doubt it objects, since
 * the plain walkthrough is always there to fall back on.
 */
final class NameCheck {
  private static final String NAME = "[A-Za-z_][\\w$]*";
  private static final Pattern WORD =
      Pattern.compile("(?<![\\p{L}\\p{N}_])[\\p{L}_][\\p{L}\\p{N}_$]*");

  /** What is set as a name, or spelled as only a name is. */
  private static final List<Pattern> MARKED =
      patterns(
          "`+([^`]+)`",
          "(?<!\\w)[\"“'‘「](NAME)[\"”'’」](?!\\w)",
          "(?<![\\w$])([A-Za-z]\\w*_\\w+)",
          "(?<![\\w$.])(NAME(?:\\.[A-Za-z_][\\w$]+)+)",
          "(?<![\\w$])([a-z]+(?:[A-Z][a-z]+)+)");

  /** An ordinary word in a place where a name would stand. */
  private static final List<Pattern> PLACED =
      patterns(
          "(?i)(?<![\\w`])(NAME)\\** (?:tables?|columns?|fields?)\\b",
          "(?i)\\b(?:the|both) (NAME) and `?NAME`? (?:tables|columns|fields)\\b",
          "(?i)\\b(?:table|column|field) (?:named |called )\\**(NAME)",
          "(?i)\\b(?:table|column|field) \\**(NAME)\\**(?=[.,;:)]|$| (?:and|on|with)\\b)",
          "(?i)\\b(?:reads?|joins?|joined|scans?|(?:rows|data|records) from)"
              + "(?: from| with| to| in)?(?: the)? (NAME)",
          "(?i)\\bjoins? (?:the )?\\S+ (?:with|to|and) (?:the )?(NAME)",
          "(NAME) ?(?:表|列|字段)",
          "(?:表|列|字段) ?(NAME)");

  private static final Set<String> ORDINARY =
      Set.of(
          """
          a about above additional again against aggregate aggregated all along also an and another \
          any are as back base based before below between both by calculated called certain column \
          combined common computed contains corresponding cte data database date derived destination \
          different dimension distinct each either every existing extra fact few field final first \
          five following for four from further given grouped grouping has how id identifier in \
          include information inner input intermediate into is it its itself join joined key last \
          latter left lookup main many matching more multiple name named necessary needed new next \
          no null numeric of on once one only onto or original other outer output over own previous \
          query record related relevant remaining required result resulting right row same second \
          select selected separate several single six so some source specific sql staging step \
          subquery such summary table target temp temporary that the their them then these third \
          this those three through timestamp to together twice two underlying unique using value \
          various via view what when where which whole whose with"""
              .split(" ", -1));

  private static final Set<String> SQL_WORDS =
      Set.of(
          "select from where join left inner on group order by having limit and or null distinct union all"
              .split(" ", -1));

  private final Set<String> names = new HashSet<>();
  private final Set<String> ordinary = new HashSet<>(ORDINARY);

  NameCheck(FactSheet facts) {
    facts.names().forEach(name -> names.addAll(words(name)));
    ordinary.addAll(words(facts.text()));
  }

  @Nullable String firstUnknown(String prose) {
    for (String marked : found(MARKED, prose)) {
      for (String word : words(marked)) {
        if (!names.contains(word) && !isKeyword(word, marked)) {
          return marked;
        }
      }
    }
    for (String placed : found(PLACED, prose)) {
      String word = placed.toLowerCase(Locale.ROOT);
      String otherNumber = word.endsWith("s") ? word.substring(0, word.length() - 1) : word + "s";
      if (!isKnown(word) && !isKnown(otherNumber)) {
        return placed;
      }
    }
    return null;
  }

  private boolean isKnown(String word) {
    return names.contains(word) || ordinary.contains(word);
  }

  /** Models like to set SQL's own words, in capitals, as code. */
  private static boolean isKeyword(String word, String marked) {
    return marked.contains(word.toUpperCase(Locale.ROOT))
        && (Functions.of(word).known() || SQL_WORDS.contains(word));
  }

  private static List<String> words(String text) {
    return WORD.matcher(text.toLowerCase(Locale.ROOT)).results().map(MatchResult::group).toList();
  }

  private static List<String> found(List<Pattern> patterns, String prose) {
    List<String> found = new ArrayList<>();
    for (Pattern pattern : patterns) {
      for (Matcher matcher = pattern.matcher(prose); matcher.find(); ) {
        found.add(matcher.group(1));
      }
    }
    return found;
  }

  private static List<Pattern> patterns(String... sources) {
    return Arrays.stream(sources)
        .map(source -> Pattern.compile(source.replace("NAME", NAME)))
        .toList();
  }
}
