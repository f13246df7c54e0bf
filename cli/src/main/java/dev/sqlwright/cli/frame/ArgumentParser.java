package dev.sqlwright.cli.frame;

import dev.sqlwright.cli.input.SqlText;
import dev.sqlwright.cli.io.Failure;
import dev.sqlwright.text.Nearest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Sorts a command's words into options and operands. picocli could, but loading it is a fifth of a
 * whole run, and it takes SQL that opens with a comment for an option.
 */
public final class ArgumentParser {
  private final String command;
  private final Usage usage;
  private final Map<String, Option> known = new LinkedHashMap<>();
  private final Map<String, List<String>> values = new HashMap<>();
  private final List<String> operands = new ArrayList<>();

  private ArgumentParser(String command, Usage usage) {
    this.command = command;
    this.usage = usage;
    for (Option option : usage.allOptions()) {
      for (String name : option.names()) {
        known.put(name, option);
      }
    }
  }

  public static Arguments parse(String command, Usage usage, List<String> words) {
    return new ArgumentParser(command, usage).parse(words);
  }

  private Arguments parse(List<String> words) {
    boolean onlyOperands = false;
    for (int at = 0; at < words.size(); at++) {
      String word = words.get(at);
      int equals = word.indexOf('=');
      String name = equals < 0 ? word : word.substring(0, equals);
      Option option = known.get(name);
      if (onlyOperands || (option == null && !looksLikeOption(word))) {
        addOperand(word);
      } else if (word.equals("--")) {
        onlyOperands = true;
      } else if (option == null) {
        throw refusal("unknown option " + name + Nearest.hint(name, known.keySet()));
      } else if (option.kind() == Option.Kind.FLAG) {
        if (equals >= 0) {
          throw refusal(name + " takes no value");
        }
        add(option, "true");
      } else if (equals >= 0) {
        add(option, word.substring(equals + 1));
      } else if (at + 1 == words.size() || known.containsKey(words.get(at + 1))) {
        throw refusal(name + " needs a value: " + option.label());
      } else {
        add(option, words.get(++at));
      }
    }
    return new Arguments(values, operands);
  }

  private static boolean looksLikeOption(String word) {
    return word.length() > 1 && word.startsWith("-") && !SqlText.looksLikeSql(word);
  }

  private void addOperand(String word) {
    if (usage.operands().isEmpty()) {
      throw refusal(command + " takes only options, not '" + word + "'");
    }
    operands.add(word);
  }

  private void add(Option option, String value) {
    List<String> all = new ArrayList<>(values.getOrDefault(option.name(), List.of()));
    all.add(value);
    values.put(option.name(), all);
  }

  private Failure refusal(String message) {
    return new Failure(message, "see sqlwright " + command + " --help");
  }
}
