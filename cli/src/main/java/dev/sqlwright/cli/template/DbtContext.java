package dev.sqlwright.cli.template;

import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.TableColumn;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.cli.io.Documents;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** dbt's functions and macros, as one model sees them. None of them reaches a warehouse. */
final class DbtContext {
  /**
   * What is known around a model.
   *
   * @param self the table that the file would be saved as
   * @param toRun whether the SQL may be run, so that no stand-in will do for a macro
   */
  record Surroundings(
      TableName self,
      Dialect dialect,
      Variables variables,
      Catalog catalog,
      @Nullable DbtProject project,
      @Nullable DbtManifest manifest,
      boolean toRun) {}

  /** How the placeholder for an unknown table's columns begins. */
  static final String COLUMNS = "columns(";

  private static final Pattern MOVES_DATA =
      Pattern.compile(
          "(?is)\\b((insert|merge) +into|delete +from|update +\\S.{0,200}?\\sset|create +table|truncate|unload)\\b");

  private final Surroundings around;
  private final Map<String, @Nullable Object> config = new HashMap<>();
  private final Renderer renderer;
  private final Set<TableName> dependencies = new LinkedHashSet<>();
  private final List<Diagnostic> unreadHooks = new ArrayList<>();
  private boolean used;

  DbtContext(Source template, Surroundings around) {
    this.around = around;
    renderer = new Renderer(template, new Globals(around.variables(), this));
  }

  Renderer renderer() {
    return renderer;
  }

  static boolean asksTheWarehouse(String function) {
    return function.matches("run_query|load_result|adapter\\..*|dbt_utils\\.get_.*");
  }

  /**
   * The tables that {@code ref} and {@code source} have named, which dbt builds before this one.
   */
  List<TableName> dependencies() {
    return List.copyOf(dependencies);
  }

  /** The hooks that move data. They run beside the model, and are no part of its SQL. */
  List<Diagnostic> unreadHooks() {
    return List.copyOf(unreadHooks);
  }

  /** Whether the template did what only a dbt model does. */
  boolean isModel() {
    return used;
  }

  @Nullable Object value(String path) {
    return switch (path) {
      case "this" -> relation(around.self());
      case "execute" -> true;
      case "flags.WHICH" -> "run";
      case "flags.FULL_REFRESH" -> false;
      case "target.type" -> around.dialect().id();
      case "model.name" -> around.self().table();
      default -> null;
    };
  }

  @Nullable Callable function(String name) {
    Callable own = macro(name, false);
    Callable core =
        coreFunction(name.startsWith("builtins.") ? name.substring("builtins.".length()) : name);
    return own != null ? own : core != null ? core : macro(name, true);
  }

  private @Nullable Callable coreFunction(String name) {
    return switch (name) {
      case "ref" -> this::ref;
      case "source" -> this::source;
      case "var" -> arguments -> variable(arguments.text(0, "name"), arguments, true);
      // The real environment may hold secrets, so it is never read.
      case "env_var" -> arguments -> variable(arguments.text(0, "var"), arguments, false);
      case "config" -> this::configure;
      case "config.get", "config.require" ->
          arguments -> config.getOrDefault(arguments.text(0), arguments.get(1, "default"));
      case "should_full_refresh" -> arguments -> false;
      case "is_incremental" -> arguments -> isIncremental();
      case "return" ->
          arguments -> {
            throw new Renderer.Return(arguments.get(0));
          };
      case "log", "print", "exceptions.warn", "statement" -> arguments -> "";
      case "exceptions.raise_compiler_error" ->
          arguments -> {
            throw new TemplateError("the template raises an error: " + arguments.text(0).strip());
          };
      case "adapter.quote" ->
          arguments ->
              new DbtRelation(TableName.of(arguments.text(0)), around.dialect()).toString();
      case "adapter.dispatch" -> this::dispatch;
      case "adapter.get_columns_in_relation" -> this::columns;
      case "adapter.get_relation", "api.Relation.create" -> this::namedRelation;
      case "api.Column.translate_type" -> arguments -> arguments.get(0);
      case "load_relation" -> arguments -> arguments.get(0);
      default -> null;
    };
  }

  /** With {@code anyPackage} false, only the project's own macros, which may replace dbt's. */
  private @Nullable Callable macro(String path, boolean anyPackage) {
    int dot = path.lastIndexOf('.');
    String owner = dot < 0 ? "" : path.substring(0, dot);
    String name = path.substring(dot + 1);
    Node.Macro macro = null;
    if (owner.isEmpty() || owner.equals(projectName())) {
      macro = supplied("", name);
    }
    if (macro == null && anyPackage) {
      // Ours come first: the originals ask the warehouse for what we take from the catalog.
      macro = Macros.BUILT_IN.find(owner.isEmpty() ? "dbt" : owner, name);
      Node.Macro original = macro != null ? null : supplied(owner, name);
      macro =
          macro != null || original != null || !owner.equals("dbt_utils")
              ? macro
              : Macros.BUILT_IN.find("dbt", name);
      if (macro != null && around.toRun()) {
        throw TemplateError.fatal(
            "only dbt knows the exact SQL of "
                + path
                + "; give the model's file from target/compiled, or --manifest");
      }
      macro = macro != null ? macro : original;
    }
    return macro == null ? null : renderer.callable(macro, null);
  }

  private String projectName() {
    return around.project() != null
        ? around.project().name()
        : around.manifest() != null ? around.manifest().project() : "";
  }

  private Node.@Nullable Macro supplied(String owner, String name) {
    Node.Macro macro =
        around.project() == null ? null : around.project().macros().find(owner, name);
    return macro != null || around.manifest() == null
        ? macro
        : around.manifest().macros().find(owner, name);
  }

  private Object dispatch(Callable.Arguments arguments) {
    String name = arguments.text(0, "macro_name");
    String owner = Values.text(arguments.get(1, "macro_namespace"));
    List<String> adapters = new ArrayList<>(List.of(around.dialect().id(), "default"));
    if (around.dialect() == Dialect.REDSHIFT) {
      adapters.add(1, "postgres");
    }
    for (String prefix : List.of("", owner + ".")) {
      for (String adapter : adapters) {
        Callable macro = macro(prefix + adapter + "__" + name, true);
        if (macro != null) {
          return macro;
        }
      }
    }
    return Placeholder.of(name);
  }

  private DbtRelation relation(TableName name) {
    return new DbtRelation(name, around.dialect());
  }

  private Object ref(Callable.Arguments arguments) {
    used = true;
    boolean inPackage = arguments.positional().size() > 1;
    String name = arguments.text(inPackage ? 1 : 0, "name");
    String version =
        Values.text(arguments.named().getOrDefault("version", arguments.named().get("v")));
    TableName known =
        around.manifest() == null
            ? null
            : around.manifest().model(inPackage ? arguments.text(0) : "", name, version);
    return dependency(
        known != null ? known : TableName.of(version.isEmpty() ? name : name + "_v" + version));
  }

  private Object source(Callable.Arguments arguments) {
    used = true;
    String source = arguments.text(0, "source_name");
    String table = arguments.text(1, "table_name");
    TableName known = around.manifest() == null ? null : around.manifest().source(source, table);
    if (known != null || around.project() == null) {
      return dependency(known != null ? known : TableName.of(source, table));
    }
    List<String> parts = new ArrayList<>(around.project().source(source, table).parts());
    parts.replaceAll(renderer::renderSetting);
    // A name without a database is in the target's.
    parts.removeIf(part -> part.isEmpty() || part.matches("\\{\\{target\\.(database|project)}}"));
    return dependency(parts.isEmpty() ? TableName.of(source, table) : new TableName(parts));
  }

  private DbtRelation dependency(TableName name) {
    dependencies.add(name);
    return relation(name);
  }

  private Object namedRelation(Callable.Arguments arguments) {
    List<String> parts =
        new ArrayList<>(
            List.of(
                Values.text(arguments.get(0, "database")),
                Values.text(arguments.get(1, "schema"))));
    // Without a manifest, ref() leaves the target's database and schema out too.
    parts.removeIf(part -> part.isEmpty() || part.startsWith("{{target."));
    parts.add(arguments.text(2, "identifier"));
    return relation(new TableName(parts));
  }

  private @Nullable Object variable(String name, Callable.Arguments arguments, boolean ofProject) {
    Object value = around.variables().find(name);
    if (value == null && ofProject && around.project() != null) {
      value = around.project().variable(name);
      value = value instanceof String text ? renderer.renderSetting(text) : value;
    }
    return value != null
        ? value
        : arguments.has(1, "default") ? arguments.get(1, "default") : Placeholder.of(name);
  }

  private Object configure(Callable.Arguments arguments) {
    used = true;
    config.putAll(Documents.map(arguments.get(0)));
    config.putAll(arguments.named());
    for (String hook : List.of("pre_hook", "post_hook")) {
      if (MOVES_DATA.matcher(Values.text(arguments.named().get(hook))).find()) {
        String message = hook + " is not read, so the tables that it reads and writes are left out";
        unreadHooks.add(new Diagnostic(renderer.place(), message));
      }
    }
    return "";
  }

  /** The usual run of an incremental model is the one that has the extra filter. */
  private boolean isIncremental() {
    used = true;
    Object usual = "incremental".equals(config.getOrDefault("materialized", "incremental"));
    return Values.isTrue(
        Objects.requireNonNullElse(around.variables().find("is_incremental"), usual));
  }

  private Object columns(Callable.Arguments arguments) {
    if (arguments.get(0, "relation") instanceof DbtRelation relation
        && around.catalog().find(relation.name()) instanceof Catalog.Lookup.Found found
        && found.table().columnsComplete()) {
      List<Object> columns = new ArrayList<>();
      for (TableColumn column : found.table().columns()) {
        String quoted = relation(TableName.of(column.name())).toString();
        columns.add(Map.of("name", column.name(), "column", column.name(), "quoted", quoted));
      }
      return columns;
    }
    return Placeholder.of(COLUMNS + Values.text(arguments.get(0, "relation")) + ")");
  }
}
