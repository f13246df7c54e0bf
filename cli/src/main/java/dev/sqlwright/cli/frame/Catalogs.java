package dev.sqlwright.cli.frame;

import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.cli.io.Failure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The options that name a catalog, and the loading of it. */
public final class Catalogs {
  public static final Option CATALOG =
      Option.repeated(
              "--catalog",
              "FILE",
              "Tables, columns and views: DDL, CSV, JSON or a table repository. Later files add to earlier ones.")
          .alias("--schema");
  public static final Option DATABASE =
      Option.value("--database", "NAME", "The database of names that give none.");
  public static final Option SEARCH_PATH =
      Option.value(
          "--search-path", "SCHEMA,...", "The schemas of names that give none (default: public).");

  static final List<Option> OPTIONS = List.of(CATALOG, DATABASE, SEARCH_PATH);

  private Catalogs() {}

  /** The configuration's catalog files, then those on the command line. */
  public static List<Path> files(Invocation call) {
    List<Path> files = new ArrayList<>(call.configuration().catalogs());
    for (String name : call.arguments().values(CATALOG)) {
      files.add(call.environment().resolve(name));
    }
    return files;
  }

  static Catalog load(Invocation call) {
    if (!files(call).isEmpty()) {
      throw new Failure("catalog files cannot be read yet");
    }
    return Catalog.EMPTY;
  }
}
