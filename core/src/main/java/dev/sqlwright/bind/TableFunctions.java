package dev.sqlwright.bind;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.syntax.tree.Alias;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Binds what makes rows in FROM without being a table: UNNEST, FLATTEN, paths and files. */
final class TableFunctions {
  private final String function;
  private final List<Expr> arguments;
  private final @Nullable Alias alias;
  private final Scope scope;
  private final Context context;
  private final List<Relation.Generated> outputs = new ArrayList<>();
  private final List<Field> fields = new ArrayList<>();

  /** False when the alias names the element itself, so that {@code x.a} is a field of it. */
  private boolean aliasNamesTable = true;

  private TableFunctions(
      String function, List<Expr> arguments, @Nullable Alias alias, Scope scope) {
    this.function = function;
    this.arguments = arguments;
    this.alias = alias;
    this.scope = scope;
    this.context = scope.context;
  }

  static From bind(FromItem.Function item, Scope scope) {
    Expression.Call call = item.call();
    Scope reading = scope;
    if (!Functions.of(call.name()).known()) {
      // A function that we do not know may take the name of a model, a connection or a mode.
      reading = scope.child();
      reading.variables = true;
    }
    List<Expr> arguments = ExpressionBinder.bind(call.arguments(), reading);
    TableFunctions binder = new TableFunctions(call.name(), arguments, item.alias(), scope);
    binder.addOutputs(item.ordinality());
    return binder.finish(item.position(), item);
  }

  /** {@code FROM carts c, c.items AS item}. */
  static From path(FromItem.Table item, Scope scope) {
    Name name = item.name();
    Expr array =
        ExpressionBinder.bind(
            new Expression.ColumnRef(name.parts(), false, name.start(), name.end()), scope);
    TableFunctions binder = new TableFunctions("unnest", List.of(array), item.alias(), scope);
    binder.addElement(item.alias() == null ? name.last() : item.alias().name());
    return binder.finish(item.position(), item);
  }

  static From files(FromItem.Files item, Scope scope) {
    Span span = scope.context.span(item);
    Expr location =
        new Expr.Literal(Expr.Literal.Kind.STRING, item.location(), SqlType.UNKNOWN, span);
    TableFunctions binder = new TableFunctions("files", List.of(location), item.alias(), scope);
    binder.addOutputs(false);
    return binder.finish(null, item);
  }

  private From finish(@Nullable Identifier position, FromItem item) {
    if (position != null) {
      add(context.label(position), SqlType.UNKNOWN, arguments);
    }
    String name =
        alias == null || alias.name().text().isEmpty() ? null : context.label(alias.name());
    Span span = context.span(item);
    List<String> names =
        aliasNamesTable ? List.of(name == null ? function : Context.key(name)) : List.of();
    Relation rows = new Relation.Generate(function, name, arguments, outputs, span);
    return From.of(rows, new Input(names, fields), scope, span);
  }

  private void addOutputs(boolean ordinality) {
    List<String> names = alias == null ? List.of() : context.labels(alias.columns());
    boolean unnests = function.equals("unnest") || function.equals("unpivot");
    if (unnests && names.isEmpty() && context.has(Capability.PATHS_IN_FROM)) {
      addElement(alias == null ? null : alias.name());
      return;
    }
    List<String> defaults = new ArrayList<>(defaultNames());
    boolean open = defaults.isEmpty() && names.isEmpty();
    if (ordinality) {
      defaults.add("ordinality");
    }
    boolean renamesAll = context.has(Capability.HIVE_QUERIES) && !names.isEmpty();
    int count = renamesAll ? names.size() : Math.max(names.size(), defaults.size());
    // UNNEST(a, b) gives one column for each array, unless some hold maps or rows.
    boolean paired = unnests && count - (ordinality ? 1 : 0) == arguments.size();
    if (open) {
      addRest(false);
    }
    for (int i = 0; i < count; i++) {
      String name = i < names.size() ? names.get(i) : fold(defaults.get(i));
      if (paired && i < arguments.size()) {
        add(name, Types.element(arguments.get(i).type()), List.of(arguments.get(i)));
      } else {
        add(name, SqlType.UNKNOWN, arguments);
      }
    }
    if (names.isEmpty() && alias != null && defaults.equals(List.of("value"))) {
      Field whole = Field.of(context.label(alias.name()), outputs.get(0).column());
      whole.inStar = false;
      fields.add(whole);
    }
  }

  private String fold(String name) {
    return context.has(Capability.UPPER_CASE_NAMES) ? name.toUpperCase(Locale.ROOT) : name;
  }

  /** Empty when the function's columns are not known. */
  private List<String> defaultNames() {
    SqlType first = arguments.isEmpty() ? SqlType.UNKNOWN : arguments.get(0).type();
    return switch (function) {
      case "flatten" -> List.of("seq", "key", "path", "index", "value", "this");
      case "split_to_table", "strtok_split_to_table" -> List.of("seq", "index", "value");
      case "json_each", "jsonb_each", "json_each_text", "jsonb_each_text" ->
          List.of("key", "value");
      case "json_array_elements",
          "jsonb_array_elements",
          "json_array_elements_text",
          "jsonb_array_elements_text" ->
          List.of("value");
      case "explode", "explode_outer" ->
          switch (first.kind()) {
            case MAP -> List.of("key", "value");
            case ARRAY -> List.of("col");
            default -> List.of();
          };
      case "unnest" ->
          context.has(Capability.FUNCTION_OUTPUT_NAMES)
              ? Collections.nCopies(arguments.size(), scalarName())
              : List.of();
      case "generate_series",
          "generate_subscripts",
          "regexp_split_to_table",
          "regexp_matches",
          "string_to_table",
          "json_object_keys",
          "jsonb_object_keys",
          "jsonb_path_query" ->
          List.of(scalarName());
      default -> List.of();
    };
  }

  /** A function of one column gives it the table's alias for a name. */
  private String scalarName() {
    return alias == null ? function : context.label(alias.name());
  }

  /** The element of an array under its alias and, where the dialect has structs, its fields. */
  private void addElement(@Nullable Identifier name) {
    aliasNamesTable = false;
    SqlType type = arguments.isEmpty() ? SqlType.UNKNOWN : Types.element(arguments.get(0).type());
    Field element = add(name == null ? "f0_" : context.label(name), type, arguments);
    element.element = true;
    scope.elements.add(element.key);
    if (!context.has(Capability.ROW_VALUES)) {
      return;
    }
    if (Types.listsFields(type)) {
      element.inStar = false;
      for (SqlType.Field field : type.fields()) {
        if (!Context.key(field.name()).equals(element.key)) {
          add(field.name(), field.type(), arguments);
        }
      }
    } else if (Types.mayHaveFields(type) && !holdsLiterals()) {
      element.inStar = name != null;
      addRest(name != null).inStar = name == null;
    }
  }

  private boolean holdsLiterals() {
    return !arguments.isEmpty()
        && arguments.get(0) instanceof Expr.Call call
        && call.name().equals("array")
        && !call.arguments().isEmpty()
        && call.arguments().get(0) instanceof Expr.Literal;
  }

  private Field add(String name, SqlType type, List<Expr> sources) {
    Field field = Field.of(name, output(name, type, sources));
    fields.add(field);
    return field;
  }

  private Column output(String name, SqlType type, List<Expr> sources) {
    Column column = context.column(name, type);
    outputs.add(new Relation.Generated(column, sources));
    return column;
  }

  private Field addRest(boolean doubtful) {
    Column rest =
        context.rest(new Opening(doubtful, name -> output(name, SqlType.UNKNOWN, arguments)));
    outputs.add(new Relation.Generated(rest, arguments));
    Field field = Field.of(rest, context);
    fields.add(field);
    return field;
  }
}
