package dev.sqlwright.sql;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.ExprLayout;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.syntax.tree.CallForm;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints one node of an expression that has no text of its own. Its operands keep theirs. */
final class ExprPrinter {
  private static final Set<String> INFIX =
      Set.of(
          "+",
          "-",
          "*",
          "/",
          "%",
          "||",
          "&",
          "|",
          "like",
          "ilike",
          "similar to",
          "~",
          "~*",
          "!~",
          "!~*",
          "at time zone");

  /** Their arguments are not separated by commas alone, or they build no plain value. */
  private static final Set<String> SPECIAL_FORMS =
      Set.of("overlay", "collate", "row", "array", "struct", "position");

  /** Writes the parts of a node. */
  interface Operands {
    String write(Expr expr);

    /** For the side of an operator. */
    String operand(Expr expr);

    /** For the side of an AND. */
    String term(Expr expr);

    /** The subquery's own query, without parentheses. */
    String rows(Expr.Subquery subquery);
  }

  private record KeywordForm(Operands out, StringBuilder sql) implements ExprLayout {
    @Override
    public void keywords(String text) {
      sql.append(text);
    }

    @Override
    public void value(Expr expr) {
      sql.append(out.write(expr));
    }

    @Override
    public void operand(Expr expr) {
      sql.append(out.operand(expr));
    }
  }

  private ExprPrinter() {}

  static Refusal unprintable() {
    return new Refusal("it holds a form of expression that we do not move");
  }

  /** Whether it binds tighter than any operator, as written and as printed. */
  static boolean isPrimary(Expr expr) {
    return expr instanceof Expr.ColumnRef
        || expr instanceof Expr.Parameter
        || expr instanceof Expr.Cast
        || expr instanceof Expr.Case
        || expr instanceof Expr.Interval
        || (expr instanceof Expr.Literal literal && !literal.value().startsWith("-"))
        || (expr instanceof Expr.Subquery subquery && subquery.operands().isEmpty())
        || (expr instanceof Expr.Call call
            && isWord(call.name())
            && !INFIX.contains(call.name())
            && !call.is(Builtin.COLLATE));
  }

  /**
   * The operand in whose place a scalar subquery would mean something else, if there is one. Alone
   * in the parentheses of IN, ANY or ALL it is a list of rows, and after {@code ROW(a) =} its
   * columns are fields.
   */
  static @Nullable Expr placeOfSubquery(Expr expr) {
    boolean takesSubquery =
        expr instanceof Expr.InList
            || (expr instanceof Expr.Call call && call.isQuantified())
            || (expr instanceof Expr.Compare compare
                && compare.left() instanceof Expr.Call left
                && left.isRow());
    return takesSubquery && Exprs.children(expr).size() == 2 ? Exprs.children(expr).get(1) : null;
  }

  /** The columns whose names, and not only their values, show in the result of the expression. */
  static List<Expr> namedOperands(Expr expr) {
    return expr instanceof Expr.Call call && call.is(Builtin.XMLFOREST, Builtin.XMLATTRIBUTES)
        ? call.arguments().stream().filter(Expr.ColumnRef.class::isInstance).toList()
        : List.of();
  }

  private static boolean isWord(String name) {
    return name.chars().allMatch(c -> c == '_' || Character.isLetterOrDigit(c));
  }

  static String print(Expr expr, Operands out) {
    List<Expr> children = Exprs.children(expr);
    if (expr instanceof Expr.Literal literal) {
      return literal.kind() == Expr.Literal.Kind.BOOLEAN
          ? literal.value().toUpperCase(Locale.ROOT)
          : literal.span().text();
    } else if (expr instanceof Expr.Keyword || expr instanceof Expr.Parameter) {
      return expr.span().text();
    } else if (expr instanceof Expr.And) {
      return join(" AND ", children, out::term);
    } else if (expr instanceof Expr.Or) {
      return join(
          " OR ", children, arm -> arm instanceof Expr.And ? out.operand(arm) : out.term(arm));
    } else if (expr instanceof Expr.Not not) {
      return "NOT " + out.operand(not.operand());
    } else if (expr instanceof Expr.Compare compare) {
      return join(" " + compare.operator().sql() + " ", children, out::operand);
    } else if (expr instanceof Expr.Cast cast && cast.type().kind() != SqlType.Kind.OTHER) {
      return (cast.lenient() ? "TRY_CAST(" : "CAST(")
          + out.write(cast.value())
          + " AS "
          + type(cast.type())
          + ")";

    } else if (expr instanceof Expr.Call call) {
      return call(call, out);
    } else if (expr instanceof Expr.Subquery subquery) {
      return subquery(subquery, out);
    }
    KeywordForm form = new KeywordForm(out, new StringBuilder());
    if (!form.layOut(expr)) {
      throw unprintable();
    }
    return form.sql().toString();
  }

  /** The type as a cast names it, which is not always as a column declares it: SERIAL, for one. */
  static String type(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT ->
          type.name().contains("serial")
              ? type.kind().name()
              : type.name().toUpperCase(Locale.ROOT);
      case DOUBLE -> "DOUBLE PRECISION";
      case ARRAY -> {
        if (type.fields().size() != 1) {
          throw unprintable();
        }
        yield type(type.fields().get(0).type()) + "[]";
      }
      case STRUCT, MAP, OTHER, UNKNOWN -> throw unprintable();
      default -> type.name().toUpperCase(Locale.ROOT);
    };
  }

  private static String call(Expr.Call call, Operands out) {
    String name = call.name().toUpperCase(Locale.ROOT);
    List<Expr> arguments = call.arguments();
    if (INFIX.contains(call.name()) && arguments.size() == 2) {
      return join(" " + name + " ", arguments, out::operand);
    } else if (name.startsWith("IS ") && arguments.size() == 1) {
      return out.operand(arguments.get(0)) + " " + name;
    } else if (call.is(Builtin.POSITION)
        && call.form() == CallForm.KEYWORDS
        && arguments.size() == 2) {
      return "POSITION(" + join(" IN ", arguments, out::operand) + ")";
    } else if (call.is(Builtin.EXTRACT)) {
      return "EXTRACT(" + join(" FROM ", arguments, out::write) + ")";
    } else if (call.is(Builtin.MINUS)
        || (isPrimary(call)
            && !arguments.isEmpty()
            && !SPECIAL_FORMS.contains(call.name())
            // TRIM(x FROM y) and SUBSTRING(x FOR n) give their arguments another meaning.
            && (call.form() == CallForm.PLAIN || arguments.size() == 1)
            && !(arguments.size() > 1
                && name.endsWith("TRIM")
                && arguments.get(0) instanceof Expr.Keyword)
            && Functions.of(call.name()).known())) {
      return name + list(arguments, out);
    }
    throw unprintable();
  }

  private static String subquery(Expr.Subquery subquery, Operands out) {
    String rows = out.rows(subquery);
    if (subquery.isIn()) {
      return in(subquery.operands(), rows, out);
    }
    String query = "(" + rows + ")";
    return switch (subquery.kind()) {
      case SCALAR -> query;
      case EXISTS -> "EXISTS " + query;
      case ARRAY, ANY, ALL -> throw unprintable();
    };
  }

  static String in(List<Expr> keys, String query, Operands out) {
    return (keys.size() == 1 ? out.operand(keys.get(0)) : list(keys, out)) + " IN (" + query + ")";
  }

  private static String list(List<Expr> items, Operands out) {
    return "(" + join(", ", items, out::write) + ")";
  }

  private static String join(String separator, List<Expr> items, Function<Expr, String> printer) {
    StringJoiner sql = new StringJoiner(separator);
    for (Expr item : items) {
      sql.add(printer.apply(item));
    }
    return sql.toString();
  }
}
