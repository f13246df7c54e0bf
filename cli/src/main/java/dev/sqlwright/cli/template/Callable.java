package dev.sqlwright.cli.template;

import dev.sqlwright.cli.io.Documents;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A macro or a built-in function. */
interface Callable {
  @Nullable Object call(Arguments arguments);

  /** What a template passed, by position and by name. */
  record Arguments(List<@Nullable Object> positional, Map<String, @Nullable Object> named) {
    /** What the right side of {@code %} gives: a tuple, a mapping or one value. */
    static Arguments of(@Nullable Object value) {
      return new Arguments(
          value instanceof Tuple items ? items : Collections.singletonList(value),
          new HashMap<>(Documents.map(value)));
    }

    Arguments withoutFirst() {
      return new Arguments(
          positional.subList(Math.min(1, positional.size()), positional.size()), named);
    }

    boolean has(int index, String name) {
      return index < positional.size() || named.containsKey(name);
    }

    @Nullable Object get(int index, String name) {
      return index < positional.size() ? positional.get(index) : named.get(name);
    }

    @Nullable Object get(int index) {
      return get(index, "");
    }

    String text(int index, String name) {
      if (!has(index, name)) {
        throw new TemplateError("argument " + (index + 1) + " is missing");
      }
      return Values.text(get(index, name));
    }

    String text(int index) {
      return text(index, "");
    }

    /** As a placeholder's name shows them. */
    @Override
    public String toString() {
      List<String> all = new ArrayList<>();
      positional.forEach(value -> all.add(Values.text(value)));
      named.forEach((name, value) -> all.add(name + "=" + Values.text(value)));
      return "(" + String.join(",", all) + ")";
    }
  }
}
