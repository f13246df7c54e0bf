package dev.sqlwright.cli.template;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The names that a template can use without setting them: the user's, Jinja's, Airflow's and dbt's.
 */
final class Globals {
  private final Variables variables;
  private final DbtContext dbt;

  Globals(Variables variables, DbtContext dbt) {
    this.variables = variables;
    this.dbt = dbt;
  }

  /** The value with this dotted name, or a placeholder for it. */
  Object value(String path) {
    Object given = variables.find(path);
    // A mapping stays open, so that a key it lacks is a placeholder too.
    boolean namespace =
        given instanceof Map<?, ?> && List.of("params", "target", "var").contains(path);
    Object value = given == null || namespace ? dbt.value(path) : given;
    return value == null ? Placeholder.of(path) : value;
  }

  @Nullable Callable function(String name) {
    Callable ofDbt = dbt.function(name);
    if (ofDbt != null) {
      return ofDbt;
    }
    return switch (name) {
      case "range" -> Globals::range;
      case "dict", "namespace" -> arguments -> new LinkedHashMap<>(arguments.named());
      case "zip" -> Globals::zip;
      case "joiner" -> Globals::joiner;
      case "macros.ds_add" -> Globals::addDays;
      case "params.get", "dag_run.conf.get", "var.value.get", "var.json.get" ->
          arguments -> {
            Object value =
                value(name.substring(0, name.length() - "get".length()) + arguments.text(0));
            return value instanceof Placeholder && arguments.has(1, "default")
                ? arguments.get(1, "default")
                : value;
          };
      default -> null;
    };
  }

  /**
   * Whether an unknown call is sure to give a date or a setting, and so hides no table or column.
   */
  static boolean givesOnlyAValue(String name) {
    return name.startsWith("macros.")
        // Its base is the result of a call that has been noted already.
        || name.contains("(")
        || name.matches(".*\\.(lower|upper|strip|replace|split|format|items|keys|values)")
        || name.startsWith("modules.")
        || name.endsWith(".strftime")
        || name.endsWith(".isoformat")
        || name.endsWith(".xcom_pull")
        || name.startsWith("ds.")
        || name.contains("_date.")
        || name.startsWith("data_interval_");
  }

  private static Object range(Callable.Arguments arguments) {
    int count = arguments.positional().size();
    long start = count > 1 ? Values.whole(arguments.get(0)) : 0;
    long end = Values.whole(arguments.get(count > 1 ? 1 : 0));
    long step = count > 2 ? Values.whole(arguments.get(2)) : 1;
    List<Long> numbers = new ArrayList<>();
    for (long number = start; step > 0 ? number < end : number > end; number += step) {
      if (numbers.size() == Budget.MAX_ITEMS) {
        throw Budget.exceeded(Budget.MAX_ITEMS + " items in a range");
      }
      numbers.add(number);
    }
    return numbers;
  }

  /** A function that gives the separator on every call but the first. */
  private static Object joiner(Callable.Arguments arguments) {
    String separator = arguments.has(0, "sep") ? arguments.text(0, "sep") : ", ";
    AtomicBoolean called = new AtomicBoolean();
    return (Callable) none -> called.getAndSet(true) ? separator : "";
  }

  private static Object zip(Callable.Arguments arguments) {
    List<@Nullable Object> left = Values.items(arguments.get(0));
    List<@Nullable Object> right = Values.items(arguments.get(1));
    List<Object> pairs = new ArrayList<>();
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      pairs.add(Arrays.asList(left.get(i), right.get(i)));
    }
    return pairs;
  }

  private static Object addDays(Callable.Arguments arguments) {
    return arguments.get(0) instanceof String day && arguments.get(1) instanceof Number days
        ? LocalDate.parse(day).plusDays(days.longValue()).toString()
        : Placeholder.of("macros.ds_add" + arguments);
  }
}
