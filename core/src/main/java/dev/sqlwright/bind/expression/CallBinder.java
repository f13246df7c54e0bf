package dev.sqlwright.bind.expression;

import dev.sqlwright.bind.BindException;
import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.query.OutputNames;
import dev.sqlwright.bind.query.SelectState;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Frame;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SortKey;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.FunctionTraits;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.syntax.expression.DocumentFunctionParser;
import dev.sqlwright.syntax.tree.CallForm;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Expression.Call.Modifiers;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Window;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds operators and functions, and hands aggregates and window functions to their SELECT. */
public final class CallBinder {
  private CallBinder() {}

  static @Nullable Comparison comparison(String operator) {
    return switch (operator) {
      case "=", "==" -> Comparison.EQUAL;
      case "<>", "!=" -> Comparison.NOT_EQUAL;
      case "<" -> Comparison.LESS;
      case "<=" -> Comparison.LESS_OR_EQUAL;
      case ">" -> Comparison.GREATER;
      case ">=" -> Comparison.GREATER_OR_EQUAL;
      case "is distinct from" -> Comparison.DISTINCT;
      case "is not distinct from" -> Comparison.NOT_DISTINCT;
      default -> null;
    };
  }

  static Expr bind(Expression.Call call, Span span, Scope scope) {
    if (call.operator()) {
      return operator(
          inWords(call.name()), ExpressionBinder.bind(call.arguments(), scope), span, scope);
    }
    String name = functionName(call, scope.context);
    if (!name.equals(call.name())) {
      return bind(
          new Expression.Call(
              name, call.form(), call.arguments(), call.modifiers(), call.start(), call.end()),
          span,
          scope);
    }
    FunctionTraits traits = Functions.of(name);
    Modifiers modifiers = call.modifiers();
    Window over = modifiers == null ? null : modifiers.over();
    if (modifiers != null && over != null) {
      Scope owner = CallOwners.ofWindow(scope);
      if (owner != null && owner.selection != null) {
        return window(call, modifiers, over, span, scope, owner.selection);
      }
    } else if (traits.kind() == FunctionTraits.Kind.AGGREGATE
        || (modifiers != null && (!traits.known() || !modifiers.orderBy().isEmpty()))) {
      // RANK(3) WITHIN GROUP (ORDER BY x) is an aggregate too.
      Scope owner = CallOwners.ofAggregate(call, scope);
      if (owner != null && owner.selection != null) {
        return aggregate(call, span, scope, owner, owner.selection);
      }
    } else if (traits.mayAggregate() && !call.arguments().isEmpty()) {
      return unknownFunction(call, span, scope);
    }
    return function(call, span, scope);
  }

  /**
   * A scalar function that the user has defined too is named in quotes, as no built-in one is.
   * Their own NVL or ROUND may do anything.
   */
  public static String functionName(Expression.Call call, Context context) {
    String name = call.name();
    boolean own =
        context.has(Capability.OVERLOADED_FUNCTIONS)
            && context.state.definesFunction(name)
            && Functions.of(name).kind() == FunctionTraits.Kind.SCALAR;
    return own ? ownName(name) : name;
  }

  public static String ownName(String function) {
    return '"' + function + '"';
  }

  private static Expr unknownFunction(Expression.Call call, Span span, Scope scope) {
    Scope owner = CallOwners.ofAggregate(call, scope);
    SelectState selection = owner == null ? null : owner.selection;
    int before = selection == null ? 0 : selection.aggregates.size() + selection.windows.size();
    Expr bound = function(call, span, scope);
    // No aggregate holds another, or a window function.
    if (selection != null && selection.aggregates.size() + selection.windows.size() == before) {
      selection.mayHaveUnknownAggregate = true;
    }
    return bound;
  }

  /** The stored text of a view has symbols for LIKE. */
  private static String inWords(String operator) {
    return switch (operator) {
      case "~~" -> "like";
      case "!~~" -> "not like";
      case "~~*" -> "ilike";
      case "!~~*" -> "not ilike";
      default -> operator;
    };
  }

  private static Expr operator(String name, List<Expr> written, Span span, Scope scope) {
    boolean nullSafe =
        Builtin.named(name) == Builtin.NULL_SAFE_EQUALS
            && scope.context.has(Capability.HIVE_QUERIES);
    Comparison comparison = nullSafe ? Comparison.NOT_DISTINCT : comparison(name);
    boolean compares = comparison != null || name.endsWith("like");
    List<Expr> operands =
        compares ? TextCasts.without(written, scope.context.dialect.typeSystem()) : written;
    if (comparison != null && operands.size() == 2) {
      return new Expr.Compare(comparison, operands.get(0), operands.get(1), span);
    }
    return switch (name) {
      case "not" -> new Expr.Not(operands.get(0), span);
      case "is null" -> new Expr.IsNull(operands.get(0), false, span);
      case "is not null" -> new Expr.IsNull(operands.get(0), true, span);
      case "between", "not between" ->
          new Expr.Between(
              operands.get(0), operands.get(1), operands.get(2), name.startsWith("not"), span);
      case "(+)" -> marked(operands.get(0), span, scope.context);
      default ->
          name.startsWith("not ")
              ? new Expr.Not(plain(name.substring("not ".length()), operands, span, scope), span)
              : plain(name, operands, span, scope);
    };
  }

  private static Expr marked(Expr operand, Span span, Context context) {
    if (context.plusMarks == null) {
      throw new BindException(span, "(+) marks an outer join only in WHERE");
    }
    context.plusMarks.add(operand);
    return operand;
  }

  private static Expr plain(String name, List<Expr> arguments, Span span, Scope scope) {
    SqlType type = ResultTypes.call(name, arguments, scope.context.dialect);
    return new Expr.Call(name, arguments, CallForm.OPERATOR, type, span);
  }

  private static Expr function(Expression.Call call, Span span, Scope scope) {
    String name = call.name();
    if (Builtin.named(name) == Builtin.ARRAY
        && call.arguments().size() == 1
        && call.arguments().get(0) instanceof Expression.Subquery subquery) {
      return ExpressionBinder.subquery(
          Expr.Subquery.Kind.ARRAY, null, null, subquery.query(), span, scope);
    }
    List<Expr> arguments = arguments(call, scope);
    if (Builtin.named(name) == Builtin.ARRAY) {
      nameFieldsAlike(arguments);
    }
    SqlType type =
        Builtin.named(name) == Builtin.STRUCT
            ? structType(call, arguments)
            : ResultTypes.call(name, arguments, scope.context.dialect);
    Modifiers modifiers = call.modifiers();
    if (modifiers != null) {
      // No SELECT computes it, as in PIVOT or MEASURES, but it still reads all of these.
      addKeysAndFilter(modifiers, arguments, scope);
      Window over = modifiers.over();
      if (over != null) {
        arguments.addAll(ExpressionBinder.bind(over.partitionBy(), scope));
        addKeys(over.orderBy(), arguments, scope);
      }
    }
    boolean labelled =
        DocumentFunctionParser.handles(name)
            || call.arguments().stream().anyMatch(Expression.Named.class::isInstance);
    return new Expr.Call(name, arguments, labelled ? CallForm.LABELLED : call.form(), type, span);
  }

  /** In {@code [STRUCT(a AS x), (b)]} the first element names the fields of all. */
  private static void nameFieldsAlike(List<Expr> elements) {
    SqlType first = elements.isEmpty() ? SqlType.UNKNOWN : elements.get(0).type();
    for (int i = 1; i < elements.size() && Types.listsFields(first); i++) {
      if (elements.get(i) instanceof Expr.Call row
          && (row.isRow() || row.is(Builtin.STRUCT))
          && row.arguments().size() == first.fields().size()) {
        elements.set(i, new Expr.Call(row.name(), row.arguments(), first, row.span()));
      }
    }
  }

  private static SqlType structType(Expression.Call call, List<Expr> arguments) {
    List<SqlType.Field> fields = new ArrayList<>(arguments.size());
    for (int i = 0; i < arguments.size(); i++) {
      Expression argument = call.arguments().get(i);
      Identifier name =
          argument instanceof Expression.Named named ? named.name() : OutputNames.own(argument);
      String unnamed = argument instanceof Expression.Star ? "*" : "_field_" + (i + 1);
      fields.add(new SqlType.Field(name == null ? unnamed : name.text(), arguments.get(i).type()));
    }
    return Types.struct(fields);
  }

  private static List<Expr> arguments(Expression.Call call, Scope scope) {
    if (!call.arguments().isEmpty()
        && call.arguments().get(0) instanceof Expression.ColumnRef ref
        && takesRow(call.name(), scope.context)) {
      scope.context.rowArgument = ref.parts().get(0);
    }
    boolean countsRows =
        call.arguments().size() == 1
            && call.arguments().get(0) instanceof Expression.Star star
            && star.qualifier() == null
            && call.name().endsWith("count");
    return countsRows ? new ArrayList<>(0) : ExpressionBinder.bind(call.arguments(), scope);
  }

  private static boolean takesRow(String function, Context context) {
    return switch (Builtin.named(function)) {
      case ROW_TO_JSON, TO_JSON, TO_JSONB, TO_JSON_STRING, JSON_AGG, JSONB_AGG -> true;
      case ARRAY_AGG, ANY_VALUE -> context.has(Capability.ALIASES_HIDE_COLUMNS);
      default -> false;
    };
  }

  private static void addKeysAndFilter(Modifiers modifiers, List<Expr> arguments, Scope scope) {
    addKeys(modifiers.orderBy(), arguments, scope);
    if (modifiers.filter() != null) {
      arguments.add(ExpressionBinder.bind(modifiers.filter(), scope));
    }
  }

  private static void addKeys(
      List<dev.sqlwright.syntax.tree.SortKey> keys, List<Expr> arguments, Scope scope) {
    for (SortKey key : ExpressionBinder.sortKeys(keys, scope)) {
      arguments.add(key.value());
    }
  }

  private static Expr aggregate(
      Expression.Call call, Span span, Scope scope, Scope owner, SelectState selection) {
    Modifiers modifiers = call.modifiers();
    Scope inside = scope.reach(owner, List.of()) ? owner : scope;
    selection.aggregateDepth++;
    List<Expr> arguments = arguments(call, inside);
    Expr filter =
        modifiers == null ? null : ExpressionBinder.bindIfPresent(modifiers.filter(), inside);
    List<SortKey> order =
        modifiers == null ? List.of() : ExpressionBinder.sortKeys(modifiers.orderBy(), inside);
    selection.aggregateDepth--;

    Context context = scope.context;
    Column column =
        context.column(
            call.name(), ResultTypes.call(call.name(), arguments, order, context.dialect));
    boolean distinct = modifiers != null && modifiers.distinct();
    selection.add(
        new Relation.Aggregate.Call(column, call.name(), arguments, distinct, filter, order, span));
    scope.reach(owner, List.of(column));
    return new Expr.ColumnRef(column, span);
  }

  private static Expr window(
      Expression.Call call,
      Modifiers modifiers,
      Window over,
      Span span,
      Scope scope,
      SelectState selection) {
    Context context = scope.context;
    selection.windowDepth++;
    List<Expr> arguments = arguments(call, scope);
    List<SortKey> withinGroup = ExpressionBinder.sortKeys(modifiers.orderBy(), scope);
    Expr filter = ExpressionBinder.bindIfPresent(modifiers.filter(), scope);
    SqlType type = ResultTypes.call(call.name(), arguments, withinGroup, context.dialect);
    Window window = selection.resolve(over);
    List<Expr> partitionBy = ExpressionBinder.bind(window.partitionBy(), scope);
    List<SortKey> order = ExpressionBinder.sortKeys(window.orderBy(), scope);
    selection.windowDepth--;

    Column column = context.column(call.name(), type);
    selection.add(
        new Relation.Window.Call(
            column,
            call.name(),
            arguments,
            modifiers.distinct(),
            modifiers.ignoresNulls(),
            filter,
            withinGroup,
            partitionBy,
            order,
            frame(window.frame(), scope),
            span));
    return new Expr.ColumnRef(column, span);
  }

  private static @Nullable Frame frame(Window.@Nullable Frame written, Scope scope) {
    if (written == null) {
      return null;
    }
    // An offset reads no column of its own SELECT, though a subquery in it may read a CTE.
    Scope constants = new Scope(scope.context, scope.parent);
    constants.variables = true;
    boolean mayHavePattern =
        !written.shape().whole() && scope.context.dialect.has(Capability.MATCH_RECOGNIZE);
    List<Expr> offsets =
        mayHavePattern ? List.of() : ExpressionBinder.bind(written.offsets(), constants);
    return new Frame(written.shape(), offsets, scope.context.span(written));
  }
}
