package dev.sqlwright.cli.template;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list that prints in parentheses, as {@code IN {{ ('a', 'b') }}} needs. */
final class Tuple extends ArrayList<@Nullable Object> {
  private static final long serialVersionUID = 1;

  Tuple(List<@Nullable Object> items) {
    super(items);
  }
}
