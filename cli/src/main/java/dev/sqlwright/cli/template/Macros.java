package dev.sqlwright.cli.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlwright.cli.io.TextFiles;
import dev.sqlwright.text.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Macros by {@code package.name}. The project's own have an empty package. */
final class Macros {
  private static final Pattern DEFINITION = Pattern.compile("\\{%-?\\s*macro\\s+(\\w+)");

  /** Our own renderings of dbt's cross-database macros and the usual ones of dbt_utils. */
  static final Macros BUILT_IN = builtIn();

  private final Map<String, Node.Macro> byName = new HashMap<>();
  private final Map<String, String> broken = new HashMap<>();

  private static Macros builtIn() {
    Macros macros = new Macros();
    for (String name : new String[] {"dbt", "dbt_utils"}) {
      try (InputStream in =
          Objects.requireNonNull(Macros.class.getResourceAsStream(name + ".jinja"))) {
        macros.add(name, Source.of(name, TextFiles.read(in, name, UTF_8)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return macros;
  }

  /** A file that does not parse is an error only for the templates that call its macros. */
  void add(String packageName, Source file) {
    try {
      for (Node node : new JinjaParser(Scanner.scan(file)).parse()) {
        if (node instanceof Node.Macro macro) {
          byName.putIfAbsent(packageName + "." + macro.name(), macro);
        }
      }
    } catch (TemplateError e) {
      String place = file.name() + (e.span() == null ? "" : ":" + e.span().position().line());
      for (Matcher names = DEFINITION.matcher(file.text()); names.find(); ) {
        broken.put(packageName + "." + names.group(1), "in " + place + ", " + e.getMessage());
      }
    }
  }

  Node.@Nullable Macro find(String packageName, String name) {
    String key = packageName + "." + name;
    if (broken.containsKey(key) && !byName.containsKey(key)) {
      throw TemplateError.fatal(broken.get(key));
    }
    return byName.get(key);
  }
}
