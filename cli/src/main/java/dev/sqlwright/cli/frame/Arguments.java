package dev.sqlwright.cli.frame;

import dev.sqlwright.cli.io.Failure;
import dev.sqlwright.text.Nearest;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What was given on the command line. A value of the wrong kind is a {@link Failure}.
 *
 * @param byName the values of each option given, under its first name
 */
public record Arguments(Map<String, List<String>> byName, List<String> operands) {
  public boolean has(Option option) {
    return byName.containsKey(option.name());
  }

  public List<String> values(Option option) {
    return byName.getOrDefault(option.name(), List.of());
  }

  public @Nullable String value(Option option) {
    List<String> values = values(option);
    return values.isEmpty() ? null : values.get(values.size() - 1);
  }

  public String value(Option option, String otherwise) {
    String value = value(option);
    return value == null ? otherwise : value;
  }

  /** A whole number, 0 or more, such as 1000000, 1_000_000, 1,000,000 or 1e6. */
  public long count(Option option, long otherwise) {
    String value = value(option);
    try {
      return value == null ? otherwise : decimal(option, value).longValueExact();
    } catch (ArithmeticException e) {
      throw new Failure(option.name() + " takes a whole number, not '" + value + "'");
    }
  }

  /** A number, 0 or more. */
  public double number(Option option, double otherwise) {
    String value = value(option);
    return value == null ? otherwise : decimal(option, value).doubleValue();
  }

  /** The constant with the given name, in any case and with hyphens for underscores. */
  public <E extends Enum<E>> @Nullable E choice(Option option, E[] constants) {
    String value = value(option);
    return value == null ? null : choose(option.name(), value, List.of(constants));
  }

  static <E extends Enum<E>> E choose(String option, String value, List<E> constants) {
    List<String> names = new ArrayList<>();
    for (E constant : constants) {
      String name = constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
      if (name.equalsIgnoreCase(value)) {
        return constant;
      }
      names.add(name);
    }
    throw new Failure(
        option + " cannot be '" + value + "'" + Nearest.hint(value, names),
        "here it takes " + String.join(", ", names));
  }

  /** {@code value} as a number, 0 or more. */
  public static BigDecimal decimal(Option option, String value) {
    // A comma is only a thousands separator: 1,5 must not be read as 15.
    boolean grouped = value.indexOf(',') > 0 && value.matches("[1-9]\\d{0,2}(,\\d{3})+(\\.\\d+)?");
    try {
      BigDecimal number =
          new BigDecimal((grouped ? value.replace(",", "") : value).replace("_", ""));
      if (number.signum() < 0) {
        throw new Failure(option.name() + " cannot be negative");
      }
      return number;
    } catch (NumberFormatException e) {
      throw new Failure(option.name() + " takes a number, not '" + value + "'");
    }
  }
}
