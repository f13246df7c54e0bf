package dev.sqlwright.cli.input;

import dev.sqlwright.api.Problem;
import dev.sqlwright.cli.io.Documents;
import dev.sqlwright.cli.io.Failure;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Nearest;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One table of a TOML file. A value of the wrong kind is a {@link Failure} at its key. */
final class Section {
  private final Source file;
  private final @Nullable Section parent;
  private final String name;
  private final int index;
  private final Map<String, Object> values;

  Section(Source file, Map<String, Object> values) {
    this(file, null, "", 0, values);
  }

  private Section(
      Source file, @Nullable Section parent, String name, int index, Map<String, Object> values) {
    this.file = file;
    this.parent = parent;
    this.name = name;
    this.index = index;
    this.values = values;
  }

  Map<String, Object> values() {
    return values;
  }

  Section allow(String... keys) {
    List<String> known = List.of(keys);
    for (String key : values.keySet()) {
      if (!known.contains(key)) {
        throw failure(
            key,
            "unknown key " + path(key) + Nearest.hint(key, known),
            "the keys here are " + String.join(", ", known));
      }
    }
    return this;
  }

  Section section(String key) {
    Object value = values.get(key);
    if (value != null && !(value instanceof Map<?, ?>)) {
      throw mustBe(key, "a table: [" + path(key) + "]");
    }
    return new Section(file, this, key, 0, Documents.map(value));
  }

  List<Section> sections(String key) {
    List<Section> sections = new ArrayList<>();
    for (Object item : Documents.list(values.get(key))) {
      if (!(item instanceof Map<?, ?>)) {
        throw mustBe(key, "a list of tables: [[" + path(key) + "]]");
      }
      sections.add(new Section(file, this, key, sections.size(), Documents.map(item)));
    }
    return sections;
  }

  /** With {@code schema.table = 1}, which TOML reads as nested tables, under one dotted key. */
  Section flattened() {
    Map<String, Object> flat = new LinkedHashMap<>();
    flatten("", values, flat);
    return new Section(file, parent, name, index, flat);
  }

  private static void flatten(String prefix, Map<String, Object> nested, Map<String, Object> flat) {
    for (Map.Entry<String, Object> entry : nested.entrySet()) {
      if (entry.getValue() instanceof Map<?, ?>) {
        flatten(prefix + entry.getKey() + ".", Documents.map(entry.getValue()), flat);
      } else {
        flat.put(prefix + entry.getKey(), entry.getValue());
      }
    }
  }

  @Nullable String text(String key) {
    Object value = values.get(key);
    if (value != null && !(value instanceof String)) {
      throw mustBe(key, "text in quotes");
    }
    return (String) value;
  }

  String requiredText(String key) {
    String value = text(key);
    if (value == null || value.isBlank()) {
      throw missing(key);
    }
    return value.strip();
  }

  List<String> texts(String key) {
    List<String> texts = new ArrayList<>();
    for (Object item : Documents.list(values.get(key))) {
      if (!(item instanceof String text)) {
        throw mustBe(key, "a list of text in quotes");
      }
      texts.add(text.strip());
    }
    return texts;
  }

  List<String> requiredTexts(String key) {
    List<String> texts = texts(key);
    if (texts.isEmpty()) {
      throw missing(key);
    }
    return texts;
  }

  boolean flag(String key, boolean otherwise) {
    if (values.getOrDefault(key, otherwise) instanceof Boolean flag) {
      return flag;
    }
    throw mustBe(key, "true or false");
  }

  @Nullable Double number(String key, double most) {
    if (!values.containsKey(key)) {
      return null;
    }
    BigDecimal number = decimal(key);
    if (number != null && number.signum() >= 0 && number.doubleValue() <= most) {
      return number.doubleValue();
    }
    throw mustBe(
        key, most == Double.MAX_VALUE ? "a number, 0 or more" : "a number from 0 to " + most);
  }

  long wholeNumber(String key, long least) {
    BigDecimal number = decimal(key);
    try {
      if (number != null && number.longValueExact() >= least) {
        return number.longValueExact();
      }
    } catch (ArithmeticException e) {
      throw mustBe(key, "a whole number");
    }
    throw mustBe(key, "a whole number, " + least + " or more");
  }

  /** Null unless the value is a number, in quotes or not. */
  private @Nullable BigDecimal decimal(String key) {
    try {
      return new BigDecimal(String.valueOf(values.get(key)).strip().replace("_", ""));
    } catch (NumberFormatException e) {
      return null;
    }
  }

  @Nullable Integer count(String key) {
    return values.containsKey(key) ? (int) Math.min(Integer.MAX_VALUE, wholeNumber(key, 1)) : null;
  }

  @Nullable LocalDate day(String key) {
    try {
      return values.containsKey(key) ? LocalDate.parse(values.get(key).toString()) : null;
    } catch (DateTimeParseException e) {
      throw mustBe(key, "a date such as 2024-01-31");
    }
  }

  Failure mustBe(String key, String kind) {
    return failure(key, path(key) + " must be " + kind, null);
  }

  private Failure missing(String key) {
    return failure(key, path(key) + " is missing", null);
  }

  Failure failure(String key, String message, @Nullable String help) {
    return new Failure(Problem.of(new Diagnostic(find(key, 0), message, help)));
  }

  private String path(String key) {
    return parent == null ? key : parent.path(name) + "." + key;
  }

  /** The TOML library keeps no positions, so a key is looked for in the text below its table. */
  private Span find(String key, int skipped) {
    Span table = parent == null ? new Span(file, 0, 0) : parent.find(name, index);
    Matcher matcher =
        Pattern.compile("(?m)^[^#\\n]*?(?<![\\w-])(" + Pattern.quote(key) + ")[\"']?\\s*[=.\\]]")
            .matcher(file.text());
    matcher.region(table.end(), file.text().length());
    for (int seen = 0; matcher.find(); seen++) {
      if (seen == skipped) {
        return new Span(file, matcher.start(1), matcher.end(1));
      }
    }
    return table;
  }
}
