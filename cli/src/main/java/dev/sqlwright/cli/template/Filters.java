package dev.sqlwright.cli.template;

import dev.sqlwright.cli.template.Callable.Arguments;
import dev.sqlwright.json.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Jinja's filters and dbt's. Each works on its arguments alone. */
record Filters(Evaluator evaluator) {
  /** They change nothing that SQL analysis can see. */
  private static final Set<String> NEUTRAL =
      Set.of("indent", "safe", "sqlsafe", "as_text", "as_native");

  /** A placeholder stays the same name under these. */
  private static final Set<String> KEEP_NAME =
      Set.of("string", "int", "trim", "lower", "upper", "list", "as_number", "as_bool");

  @Nullable Object apply(String name, @Nullable Object value, Arguments arguments) {
    if (name.equals("default") || name.equals("d")) {
      boolean missing =
          value == null
              || value instanceof Placeholder
              || (Values.isTrue(arguments.get(1, "boolean")) && !Values.isTrue(value));
      return missing ? arguments.get(0, "default_value") : value;
    } else if (NEUTRAL.contains(name)) {
      return value;
    } else if (value instanceof Placeholder unknown) {
      return KEEP_NAME.contains(name) ? unknown : Placeholder.of(unknown.name() + "|" + name);
    }
    return switch (name) {
      case "string" -> Values.text(value);
      case "lower", "upper", "title", "capitalize", "replace" ->
          Members.call(Values.text(value), name, arguments);
      case "trim" -> Members.call(Values.text(value), "strip", arguments);
      case "format" -> Formats.percent(Values.text(value), arguments);
      case "tojson" -> value == null ? "null" : Json.compact(value);
      case "as_bool" -> value instanceof String text ? Boolean.parseBoolean(text) : value;
      case "int" -> number(value, arguments).longValue();
      case "float" -> number(value, arguments).doubleValue();
      case "as_number" -> value instanceof String ? number(value, arguments) : value;
      case "abs" -> Values.compare(value, 0L) < 0 ? Operators.apply("-", 0L, value) : value;
      case "round" -> rounded(Values.number(value).doubleValue(), arguments);
      case "items" -> Members.call(value, name, arguments);
      case "dictsort" -> sorted(Values.items(Members.call(value, "items", arguments)), 0L, false);
      default -> ofItems(name, value, arguments);
    };
  }

  private @Nullable Object ofItems(String name, @Nullable Object value, Arguments arguments) {
    Object attribute = arguments.named().get("attribute");
    return switch (name) {
      case "list" -> Values.items(value);
      case "length", "count" ->
          (long) (value instanceof String text ? text.length() : Values.items(value).size());
      case "first" -> Members.attribute(Values.items(value), 0);
      case "last" -> Members.attribute(Values.items(value), -1);
      case "min" -> Members.attribute(sorted(Values.items(value), attribute, false), 0);
      case "max" -> Members.attribute(sorted(Values.items(value), attribute, false), -1);
      case "sort" ->
          sorted(Values.items(value), attribute, Values.isTrue(arguments.get(0, "reverse")));
      case "reverse" -> Operators.slice(value, null, null, -1L);
      case "unique" -> new ArrayList<>(new LinkedHashSet<>(Values.items(value)));
      case "join" -> Members.join(Values.text(arguments.get(0, "d")), picked(value, attribute));
      case "sum" -> sum(picked(value, attribute));
      case "batch" -> batches(Values.items(value), Values.whole(arguments.get(0)));
      case "map" -> attribute != null ? picked(value, attribute) : mapped(value, arguments);
      case "select", "reject", "selectattr", "rejectattr" -> selected(name, value, arguments);
      default -> evaluator.unknownCall(name, Placeholder.of(Values.text(value) + "|" + name));
    };
  }

  private static Number number(@Nullable Object value, Arguments arguments) {
    try {
      return value instanceof String text ? parsed(text.strip()) : Values.number(value);
    } catch (NumberFormatException | TemplateError notANumber) {
      return arguments.get(0, "default") instanceof Number otherwise ? otherwise : (Number) 0L;
    }
  }

  private static Number parsed(String text) {
    return text.contains(".") ? (Number) Double.valueOf(text) : (Number) Long.valueOf(text);
  }

  private static double rounded(double number, Arguments arguments) {
    Object digits = arguments.get(0, "precision");
    RoundingMode mode =
        switch (Values.text(arguments.get(1, "method"))) {
          case "ceil" -> RoundingMode.CEILING;
          case "floor" -> RoundingMode.FLOOR;
          default -> RoundingMode.HALF_EVEN;
        };
    int scale = digits == null ? 0 : (int) Math.max(-20, Math.min(20, Values.whole(digits)));
    return Double.isFinite(number)
        ? BigDecimal.valueOf(number).setScale(scale, mode).doubleValue()
        : number;
  }

  private static @Nullable Object part(@Nullable Object item, @Nullable Object attribute) {
    return attribute == null || item instanceof Placeholder
        ? item
        : Members.attribute(item, attribute);
  }

  private static List<@Nullable Object> picked(@Nullable Object value, @Nullable Object attribute) {
    List<@Nullable Object> items = Values.items(value);
    items.replaceAll(item -> part(item, attribute));
    return items;
  }

  private List<@Nullable Object> mapped(@Nullable Object value, Arguments arguments) {
    List<@Nullable Object> items = Values.items(value);
    Arguments others = arguments.withoutFirst();
    items.replaceAll(item -> evaluator.budget().weigh(apply(arguments.text(0), item, others)));
    return items;
  }

  private static List<@Nullable Object> selected(
      String name, @Nullable Object value, Arguments arguments) {
    Object attribute = name.endsWith("attr") ? arguments.text(0) : null;
    Arguments test = attribute == null ? arguments : arguments.withoutFirst();
    List<@Nullable Object> items = Values.items(value);
    items.removeIf(
        item -> {
          Object tested = part(item, attribute);
          boolean passes =
              test.get(0) == null
                  ? Values.isTrue(tested)
                  : Operators.test(test.text(0), tested, test.get(1));
          return passes == name.startsWith("reject");
        });
    return items;
  }

  private static List<@Nullable Object> sorted(
      List<@Nullable Object> items, @Nullable Object attribute, boolean reversed) {
    Comparator<@Nullable Object> order =
        (a, b) -> Values.compare(part(a, attribute), part(b, attribute));
    items.sort(reversed ? Collections.reverseOrder(order) : order);
    return items;
  }

  private static Object sum(List<@Nullable Object> items) {
    Object total = 0L;
    for (Object item : items) {
      total = Operators.apply("+", total, item instanceof Placeholder ? item : Values.number(item));
    }
    return total;
  }

  private static List<Object> batches(List<@Nullable Object> items, long size) {
    List<Object> batches = new ArrayList<>();
    for (long at = 0; at < items.size() && size > 0; at += size) {
      batches.add(
          new ArrayList<>(items.subList((int) at, (int) Math.min(items.size(), at + size))));
    }
    return batches;
  }
}
