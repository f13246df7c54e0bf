package dev.sqlwright.bind.expression;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.query.QueryBinder;
import dev.sqlwright.bind.query.Stars;
import dev.sqlwright.bind.scope.NameResolver;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.SortKey;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.SqlTypes;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns syntax into bound expressions. */
public final class ExpressionBinder {
  private ExpressionBinder() {}

  public static List<Expr> bind(List<? extends Expression> nodes, Scope scope) {
    List<Expr> bound = new ArrayList<>(nodes.size());
    for (Expression node : nodes) {
      bound.add(bind(node, scope));
    }
    return bound;
  }

  public static @Nullable Expr bindIfPresent(@Nullable Expression node, Scope scope) {
    return node == null ? null : bind(node, scope);
  }

  public static Expr bind(Expression node, Scope scope) {
    if (node instanceof Expression.ColumnRef ref) {
      return NameResolver.resolve(ref, scope);
    }
    Span span = scope.context.span(node);
    if (node instanceof Expression.Literal literal) {
      return literal(literal, span, scope.context);
    } else if (node instanceof Expression.Call call) {
      return CallBinder.bind(call, span, scope);
    } else if (node instanceof Expression.And and) {
      return new Expr.And(bind(and.operands(), scope), span);
    } else if (node instanceof Expression.Or or) {
      return new Expr.Or(bind(arms(or, new ArrayList<>()), scope), span);
    } else if (node instanceof Expression.Case choice) {
      return choice(choice, span, scope);
    } else if (node instanceof Expression.Cast cast) {
      SqlType type = SqlTypes.of(cast.type(), scope.context.dialect);
      Expr operand = bind(cast.operand(), scope);
      return new Expr.Cast(
          operand,
          Types.cast(operand, type, scope.context.dialect.typeSystem()),
          cast.safe(),
          span);
    } else if (node instanceof Expression.InList in) {
      return new Expr.InList(
          bind(in.operand(), scope), bind(in.items(), scope), in.negated(), span);
    }
    return lessUsual(node, span, scope);
  }

  private static Expr lessUsual(Expression node, Span span, Scope scope) {
    if (node instanceof Expression.Parameter parameter) {
      return new Expr.Parameter(parameter.text(), span);
    } else if (node instanceof Expression.DatePart part) {
      return new Expr.Keyword(part.name(), span);
    } else if (node instanceof Expression.Interval interval) {
      return new Expr.Interval(bind(interval.value(), scope), interval.unit(), span);
    } else if (node instanceof Expression.Named named) {
      return bind(named.value(), scope);
    } else if (node instanceof Expression.Field field) {
      Span name = scope.context.span(field.name());
      return NameResolver.field(bind(field.base(), scope), field.name().lower(), name, span);
    } else if (node instanceof Expression.Lambda lambda) {
      Scope inner = scope.child();
      inner.lambdaParameters = lambda.parameters();
      List<Expr> parts = new ArrayList<>();
      for (Identifier parameter : lambda.parameters()) {
        parts.add(new Expr.Parameter(parameter.text(), scope.context.span(parameter)));
      }
      parts.add(bind(lambda.body(), inner));
      return new Expr.Call("lambda", parts, SqlType.UNKNOWN, span);
    } else if (node instanceof Expression.Star star) {
      return Stars.asValue(star, scope);
    } else if (node instanceof Expression.Subquery subquery) {
      return subquery(Expr.Subquery.Kind.SCALAR, null, null, subquery.query(), span, scope);
    } else if (node instanceof Expression.Exists exists) {
      return subquery(Expr.Subquery.Kind.EXISTS, null, null, exists.query(), span, scope);
    } else if (node instanceof Expression.InQuery in) {
      Expr any =
          subquery(Expr.Subquery.Kind.ANY, in.operand(), Comparison.EQUAL, in.query(), span, scope);
      return in.negated() ? new Expr.Not(any, span) : any;
    }
    return quantified((Expression.Quantified) node, span, scope);
  }

  private static Expr quantified(Expression.Quantified node, Span span, Scope scope) {
    Comparison comparison = CallBinder.comparison(node.operator());
    if (comparison == null) {
      // LIKE ANY and its kin: an operator over all of the query's values.
      Expr operand = bind(node.operand(), scope);
      Expr values = subquery(Expr.Subquery.Kind.ARRAY, null, null, node.query(), span, scope);
      String name = node.operator() + (node.all() ? " all" : " any");
      return new Expr.Call(name, List.of(operand, values), Expr.BOOLEAN, span);
    }
    Expr.Subquery.Kind kind = node.all() ? Expr.Subquery.Kind.ALL : Expr.Subquery.Kind.ANY;
    return subquery(kind, node.operand(), comparison, node.query(), span, scope);
  }

  static Expr.Subquery subquery(
      Expr.Subquery.Kind kind,
      @Nullable Expression operand,
      @Nullable Comparison comparison,
      dev.sqlwright.syntax.tree.Query node,
      Span span,
      Scope scope) {
    List<Expr> operands = operand == null ? List.of() : bind(rowFields(operand), scope);
    Scope boundary = Scope.boundary(scope.context, scope);
    boundary.givesValue = true;
    Query query = QueryBinder.bind(node, boundary);
    SqlType type =
        switch (kind) {
          case SCALAR -> rowType(query, node);
          case ARRAY -> Types.array(rowType(query, node));
          case EXISTS, ANY, ALL -> Expr.BOOLEAN;
        };
    return new Expr.Subquery(
        kind, operands, comparison, query, boundary.outerColumns(), type, span);
  }

  private static SqlType rowType(Query query, dev.sqlwright.syntax.tree.Query node) {
    if (!(node instanceof dev.sqlwright.syntax.tree.Query.Select select && select.asValue())) {
      return query.columns().size() == 1 ? query.columns().get(0).type() : SqlType.UNKNOWN;
    } else if (query.columns().size() == 1) {
      // AS STRUCT and AS VALUE differ here, and the syntax tree does not tell them apart.
      return SqlType.UNKNOWN;
    }
    List<SqlType.Field> fields = new ArrayList<>();
    for (Column column : query.columns()) {
      fields.add(new SqlType.Field(column.name(), column.type()));
    }
    return Types.struct(fields);
  }

  /** The fields of {@code (a, b)}, or else the expression alone. */
  private static List<Expression> rowFields(Expression node) {
    return node instanceof Expression.Call call && call.is(Builtin.ROW)
        ? call.arguments()
        : List.of(node);
  }

  private static Expr literal(Expression.Literal literal, Span span, Context context) {
    String value = literal.value();
    return switch (literal.kind()) {
      case NULL -> new Expr.Literal(Expr.Literal.Kind.NULL, value, SqlType.UNKNOWN, span);
      case BOOLEAN -> new Expr.Literal(Expr.Literal.Kind.BOOLEAN, value, Expr.BOOLEAN, span);
      case NUMBER ->
          new Expr.Literal(
              Expr.Literal.Kind.NUMBER,
              value,
              Types.number(value, context.dialect.typeSystem()),
              span);
      case STRING -> new Expr.Literal(Expr.Literal.Kind.STRING, value, SqlType.UNKNOWN, span);
      case BYTES -> {
        Expr digits = new Expr.Literal(Expr.Literal.Kind.STRING, value, SqlType.UNKNOWN, span);
        yield new Expr.Call("bytes", List.of(digits), Types.plain(SqlType.Kind.BINARY), span);
      }
      case DEFAULT -> new Expr.Keyword(value, span);
    };
  }

  private static Expr choice(Expression.Case node, Span span, Scope scope) {
    Expr operand = bindIfPresent(node.operand(), scope);
    List<Expr.Case.When> arms = new ArrayList<>(node.arms().size());
    List<Expr> results = new ArrayList<>(node.arms().size() + 1);
    for (Expression.Case.When arm : node.arms()) {
      Expr condition = bind(arm.condition(), scope);
      Expr result = bind(arm.result(), scope);
      arms.add(new Expr.Case.When(condition, result));
      results.add(result);
    }
    Expr otherwise = bindIfPresent(node.otherwise(), scope);
    if (otherwise != null) {
      results.add(0, otherwise);
    }
    return new Expr.Case(operand, arms, otherwise, scope.context.commonType(results), span);
  }

  public static List<SortKey> sortKeys(List<dev.sqlwright.syntax.tree.SortKey> keys, Scope scope) {
    List<SortKey> bound = new ArrayList<>(keys.size());
    for (dev.sqlwright.syntax.tree.SortKey key : keys) {
      bound.add(new SortKey(bind(key.expression(), scope), key.descending(), key.nullsFirst()));
    }
    return bound;
  }

  /** BI tools write {@code ((a OR b) OR c)}, thousands deep. Analyses see one flat list. */
  private static List<Expression> arms(Expression.Or or, List<Expression> found) {
    for (Expression operand : or.operands()) {
      if (operand instanceof Expression.Or inner) {
        arms(inner, found);
      } else {
        found.add(operand);
      }
    }
    return found;
  }
}
