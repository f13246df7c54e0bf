package dev.sqlwright.explain;

import dev.sqlwright.api.explain.ExplainOptions;
import dev.sqlwright.api.explain.Sentence;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Fills in phrases and builds lists, in the chosen language and at the chosen length. */
final class Words {
  /** The items of a list that are named before the rest are only counted. */
  private static final int BRIEF_ITEMS = 8;

  private static final int LINE = 100;

  private static final Pattern GAP = Pattern.compile("(?s)(?:\\s|--[^\\n]*|/\\*.*?(?:\\*/|$))++");

  private final ExplainOptions options;

  Words(ExplainOptions options) {
    this.options = options;
  }

  boolean verbose() {
    return options.verbose();
  }

  String say(Phrase phrase, Object... arguments) {
    String template = phrase.in(options.language());
    StringBuilder out = new StringBuilder();
    int at = 0;
    for (int open = template.indexOf('{'); open >= 0; open = template.indexOf('{', at)) {
      out.append(template, at, open).append(arguments[template.charAt(open + 1) - '0']);
      at = open + "{0}".length();
    }
    return out.append(template, at, template.length()).toString();
  }

  Sentence sentence(Sentence.Topic topic, Phrase phrase, Object... arguments) {
    return new Sentence(topic, say(phrase, arguments));
  }

  /** How many of {@code count} items to name. "And 1 more" would save nothing. */
  int shown(int count) {
    return verbose() || count <= BRIEF_ITEMS + 1 ? count : BRIEF_ITEMS;
  }

  /** "a, b and c", or "a, b and 7 more". */
  <T> String list(List<T> items, Function<T, String> wording) {
    return joined(cut(items, wording, Phrase.MORE), Phrase.AND);
  }

  String names(List<String> names) {
    return list(names, CodeSpans::of);
  }

  /** The wording of the items that are shown, and then a count of the others. */
  <T> List<String> cut(List<T> items, Function<T, String> wording, Phrase more) {
    int shown = shown(items.size());
    List<String> texts = new ArrayList<>(shown + 1);
    for (T item : items.subList(0, shown)) {
      texts.add(wording.apply(item));
    }
    if (shown < items.size()) {
      texts.add(say(more, items.size() - shown));
    }
    return texts;
  }

  /** The same for the items under a sentence. */
  <T> List<Sentence> items(Sentence.Topic topic, List<T> items, Function<T, Sentence> wording) {
    int shown = shown(items.size());
    List<Sentence> sentences =
        new ArrayList<>(items.subList(0, shown).stream().map(wording).toList());
    if (shown < items.size()) {
      sentences.add(sentence(topic, Phrase.AND_MORE, items.size() - shown));
    }
    return sentences;
  }

  /** Commas between the texts, and {@code last} before the last one. */
  String joined(List<String> texts, Phrase last) {
    if (texts.size() < 2) {
      return String.join("", texts);
    }
    String comma = say(last == Phrase.AND ? Phrase.COMMA : Phrase.CLAUSE_COMMA);
    int end = texts.size() - 1;
    return say(last, String.join(comma, texts.subList(0, end)), texts.get(end));
  }

  /** SQL on one line. No comment may reach a sentence, since sentences reach a language model. */
  static String withoutComments(String sql) {
    return GAP.matcher(sql).replaceAll(" ");
  }

  static boolean fitInLine(List<Sentence> items) {
    int length = 0;
    for (Sentence item : items) {
      length += item.text().length();
      if (!item.items().isEmpty()) {
        return false;
      }
    }
    return items.size() == 1 || (items.size() == 2 && length <= LINE);
  }

  /** A sentence that introduces a list. */
  Sentence bullets(Sentence.Topic topic, Phrase heading, List<String> texts, Object... arguments) {
    List<Sentence> items = new ArrayList<>(texts.size());
    for (String text : texts) {
      items.add(new Sentence(topic, text));
    }
    return new Sentence(topic, say(heading, arguments), items);
  }

  /** The sentence with its items, on one line and without span marks. */
  String plain(Sentence sentence) {
    StringBuilder out = new StringBuilder(CodeSpans.plain(sentence.text()));
    String stop = say(Phrase.FULL_STOP, "");
    String separator = " ";
    boolean stopped = true;
    for (Sentence item : sentence.items()) {
      String text = plain(item);
      out.append(separator).append(text);
      stopped = text.endsWith(stop);
      separator = stopped ? " " : say(Phrase.SEMICOLON);
    }
    return stopped ? out.toString() : out + stop;
  }
}
