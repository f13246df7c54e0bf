package dev.sqlwright.cli.frame;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The options that every command takes. */
public final class SharedOptions {
  public static final Option DIALECT =
      Option.value(
          "--dialect",
          "redshift|bigquery|postgres|snowflake|trino|spark",
          "The SQL dialect (default: redshift).");
  public static final Option CONFIG =
      Option.value(
          "--config",
          "FILE",
          "Settings (default: the nearest .sqlwright.toml or .sqlucent.toml, from the input's folder upward).");
  public static final Option EXCLUDE =
      Option.repeated("--exclude", "GLOB", "Files or folders to leave out.");
  public static final Option ENCODING =
      Option.value("--encoding", "NAME", "The encoding of the files read (default: UTF-8).");
  public static final Option HELP = Option.flag("--help", "Show this help.").alias("-h");

  static final String FORMAT = "--format";

  /** Formats that have an option of their own. */
  static final List<Format> SHORT_FORMATS = List.of(Format.JSON, Format.MERMAID, Format.HTML);

  private SharedOptions() {}

  static List<Option> of(List<Format> formats) {
    List<Option> options = new ArrayList<>();
    options.add(DIALECT);
    options.addAll(Catalogs.OPTIONS);
    options.addAll(
        List.of(CONFIG, TemplateOptions.VAR, TemplateOptions.MANIFEST, EXCLUDE, ENCODING));
    StringJoiner label = new StringJoiner("|");
    for (Format format : formats) {
      label.add(format.toString());
    }
    options.add(Option.value(FORMAT, label.toString(), "What to print (default: text)."));
    for (Format format : SHORT_FORMATS) {
      if (formats.contains(format)) {
        options.add(Option.flag("--" + format, "Short for --format " + format + "."));
      }
    }
    options.add(HELP);
    return options;
  }
}
