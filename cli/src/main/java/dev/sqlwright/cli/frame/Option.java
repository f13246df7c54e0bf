package dev.sqlwright.cli.frame;

import java.util.ArrayList;
import java.util.List;

/**
 * A command-line option. Help, shell completion and MCP schemas are made from these.
 *
 * @param label what help calls the value, such as FILE; {@code a|b} lists choices; empty for a flag
 */
public record Option(List<String> names, Kind kind, String label, String description) {
  /** What follows the option's name. */
  public enum Kind {
    FLAG,
    /** One value; the last one given counts. */
    VALUE,
    /** One value each time; all count. */
    REPEATED
  }

  public static Option flag(String name, String description) {
    return new Option(List.of(name), Kind.FLAG, "", description);
  }

  public static Option value(String name, String label, String description) {
    return new Option(List.of(name), Kind.VALUE, label, description);
  }

  public static Option repeated(String name, String label, String description) {
    return new Option(List.of(name), Kind.REPEATED, label, description);
  }

  public Option alias(String another) {
    List<String> all = new ArrayList<>(names);
    all.add(another);
    return new Option(all, kind, label, description);
  }

  public String name() {
    return names.get(0);
  }

  /** The values that its label lists, if it lists any. */
  public List<String> choices() {
    return label.indexOf('|') < 0 ? List.of() : List.of(label.split("\\|", -1));
  }
}
