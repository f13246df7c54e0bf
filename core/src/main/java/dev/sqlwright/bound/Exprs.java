package dev.sqlwright.bound;

import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.syntax.tree.CallForm;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import dev.sqlwright.work.Cancellation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Walks and takes apart bound expressions. None of this enters a subquery's own query. */
public final class Exprs {
  private Exprs() {}

  /** The operands, in the order written. */
  public static List<Expr> children(Expr expr) {
    if (isLeaf(expr)) {
      return List.of();
    }
    Cancellation.check();
    if (expr instanceof Expr.Compare compare) {
      return List.of(compare.left(), compare.right());
    } else if (expr instanceof Expr.Call call) {
      return call.arguments();
    } else if (expr instanceof Expr.And and) {
      return and.terms();
    } else if (expr instanceof Expr.Or or) {
      return or.terms();
    } else if (expr instanceof Expr.Not not) {
      return List.of(not.operand());
    } else if (expr instanceof Expr.Between between) {
      return List.of(between.value(), between.low(), between.high());
    } else if (expr instanceof Expr.InList in) {
      List<Expr> all = new ArrayList<>(in.items().size() + 1);
      all.add(in.value());
      all.addAll(in.items());
      return all;
    } else if (expr instanceof Expr.IsNull isNull) {
      return List.of(isNull.value());
    } else if (expr instanceof Expr.Cast cast) {
      return List.of(cast.value());
    } else if (expr instanceof Expr.Case choice) {
      return caseChildren(choice);
    } else if (expr instanceof Expr.Assumed assumed) {
      return List.of(assumed.value());
    } else if (expr instanceof Expr.Interval interval) {
      return List.of(interval.amount());
    } else if (expr instanceof Expr.Subquery subquery) {
      return subquery.operands();
    } else if (expr instanceof Expr.KeyIn in) {
      return in.keys();
    }
    return List.of();
  }

  static boolean isLeaf(Expr expr) {
    return expr instanceof Expr.ColumnRef || expr instanceof Expr.Literal;
  }

  private static List<Expr> caseChildren(Expr.Case choice) {
    List<Expr> all = new ArrayList<>(choice.arms().size() * 2 + 2);
    if (choice.operand() != null) {
      all.add(choice.operand());
    }
    for (Expr.Case.When arm : choice.arms()) {
      all.add(arm.condition());
      all.add(arm.result());
    }
    if (choice.otherwise() != null) {
      all.add(choice.otherwise());
    }
    return all;
  }

  /** The same operator on other operands, given in the order of {@link #children}. */
  public static Expr withChildren(Expr expr, List<Expr> with) {
    Span span = expr.span();
    if (expr instanceof Expr.Compare compare) {
      return new Expr.Compare(compare.operator(), with.get(0), with.get(1), span);
    } else if (expr instanceof Expr.Call call) {
      return new Expr.Call(call.name(), with, call.form(), call.type(), span);
    } else if (expr instanceof Expr.And) {
      return new Expr.And(with, span);
    } else if (expr instanceof Expr.Or) {
      return new Expr.Or(with, span);
    } else if (expr instanceof Expr.Not) {
      return new Expr.Not(with.get(0), span);
    } else if (expr instanceof Expr.Between between) {
      return new Expr.Between(with.get(0), with.get(1), with.get(2), between.negated(), span);
    } else if (expr instanceof Expr.InList in) {
      return new Expr.InList(with.get(0), with.subList(1, with.size()), in.negated(), span);
    } else if (expr instanceof Expr.IsNull isNull) {
      return new Expr.IsNull(with.get(0), isNull.negated(), span);
    } else if (expr instanceof Expr.Cast cast) {
      return new Expr.Cast(with.get(0), cast.type(), cast.lenient(), span);
    } else if (expr instanceof Expr.Case choice) {
      return caseWith(choice, with.iterator());
    } else if (expr instanceof Expr.Assumed) {
      return new Expr.Assumed(with.get(0), span);
    } else if (expr instanceof Expr.Interval interval) {
      return new Expr.Interval(with.get(0), interval.unit(), span);
    } else if (expr instanceof Expr.Subquery sub) {
      return new Expr.Subquery(
          sub.kind(), with, sub.comparison(), sub.query(), sub.outerColumns(), sub.type(), span);
    } else if (expr instanceof Expr.KeyIn in) {
      return new Expr.KeyIn(with, in.source(), in.sourceColumns(), span);
    }
    return expr;
  }

  private static Expr caseWith(Expr.Case choice, Iterator<Expr> with) {
    Expr operand = choice.operand() == null ? null : with.next();
    List<Expr.Case.When> arms = new ArrayList<>(choice.arms().size());
    while (arms.size() < choice.arms().size()) {
      arms.add(new Expr.Case.When(with.next(), with.next()));
    }
    Expr otherwise = choice.otherwise() == null ? null : with.next();
    return new Expr.Case(operand, arms, otherwise, choice.type(), choice.span());
  }

  /** The expression with {@code change} applied to each operand; itself when none changes. */
  public static Expr mapChildren(Expr expr, UnaryOperator<Expr> change) {
    if (isLeaf(expr)) {
      return expr;
    }
    List<Expr> children = children(expr);
    List<Expr> changed = null;
    for (int i = 0; i < children.size(); i++) {
      Expr child = change.apply(children.get(i));
      if (child != children.get(i)) {
        changed = changed == null ? new ArrayList<>(children) : changed;
        changed.set(i, child);
      }
    }
    return changed == null ? expr : withChildren(expr, changed);
  }

  /** A copy that reads other columns. */
  public static Expr withColumns(Expr expr, UnaryOperator<Column> other) {
    return expr instanceof Expr.ColumnRef ref
        ? new Expr.ColumnRef(other.apply(ref.column()), ref.span())
        : mapChildren(expr, child -> withColumns(child, other));
  }

  /** Whether the two compute the same thing in the same way, wherever they are written. */
  public static boolean same(Expr a, Expr b) {
    if (a == b) {
      return true;
    } else if (a instanceof Expr.Literal ours) {
      return b instanceof Expr.Literal theirs
          && ours.kind() == theirs.kind()
          && ours.value().equals(theirs.value());
    } else if (a.getClass() != b.getClass() || !label(a).equals(label(b))) {
      return false;
    }
    List<Expr> ours = children(a);
    List<Expr> theirs = children(b);
    if (ours.size() != theirs.size()) {
      return false;
    }
    for (int i = 0; i < ours.size(); i++) {
      if (!same(ours.get(i), theirs.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** A hash code that agrees with {@link #same}. */
  public static int hash(Expr expr) {
    // Each level of a nested condition is hashed in turn, so going all the way would be quadratic.
    return hash(expr, 24);
  }

  private static int hash(Expr expr, int levels) {
    if (expr instanceof Expr.Literal literal) {
      return literal.value().hashCode();
    }
    int hash = label(expr).hashCode();
    List<Expr> children = levels == 0 ? List.of() : children(expr);
    for (int i = 0; i < children.size(); i++) {
      hash = hash * 8191 + hash(children.get(i), levels - 1);
    }
    return hash;
  }

  private static Object labelOfCall(Expr.Call call) {
    // Only the text tells a[2:] from a[:2], and (a[1:2])[1] from a[1:2][1].
    boolean slices =
        call.is(Builtin.SLICE)
            || (call.is(Builtin.SUBSCRIPT)
                && call.arguments().get(0) instanceof Expr.Call base
                && base.is(Builtin.SLICE));
    if (slices || call.form() == CallForm.LABELLED) {
      return List.of(call.name(), textAroundArguments(call));
    }
    return call.form() == CallForm.LENGTH_FIRST ? call.name() + " for" : call.name();
  }

  /** Without its blanks, and in lower case unless it quotes a name. */
  private static String textAroundArguments(Expr.Call call) {
    Span whole = call.span();
    StringBuilder around = new StringBuilder();
    int at = whole.start();
    for (Expr argument : call.arguments()) {
      Span place = argument.span();
      if (whole.contains(place) && place.start() >= at) {
        around.append(whole.source().text(), at, place.start()).append('?');
        at = place.end();
      }
    }
    String text = around.append(whole.source().text(), at, whole.end()).toString();
    return text.contains("\"") ? text : text.replaceAll("\\s+", "").toLowerCase(Locale.ROOT);
  }

  /** What tells a node from others of its class, its operands aside. */
  public static Object label(Expr expr) {
    if (expr instanceof Expr.ColumnRef ref) {
      return ref.column();
    } else if (expr instanceof Expr.Literal literal) {
      return literal.kind() == Expr.Literal.Kind.NUMBER
          ? literal.value()
          : List.of(literal.kind().name(), literal.value());
    } else if (expr instanceof Expr.Compare compare) {
      return compare.operator().sql();
    } else if (expr instanceof Expr.Call call) {
      return labelOfCall(call);
    } else if (expr instanceof Expr.Between between) {
      return between.negated();
    } else if (expr instanceof Expr.InList in) {
      return in.negated();
    } else if (expr instanceof Expr.IsNull isNull) {
      return isNull.negated();
    } else if (expr instanceof Expr.Cast cast) {
      return List.of(cast.type().name(), cast.lenient());
    } else if (expr instanceof Expr.Case choice) {
      return choice.operand() == null;
    } else if (expr instanceof Expr.Interval interval) {
      return String.valueOf(interval.unit());
    } else if (expr instanceof Expr.Keyword keyword) {
      return keyword.word();
    } else if (expr instanceof Expr.Parameter parameter) {
      return parameter.isAnonymous() ? parameter.span().start() : parameter.name();
    } else if (expr instanceof Expr.Unresolved unresolved) {
      return List.of(unresolved.name(), unresolved.candidates());
    } else if (expr instanceof Expr.Subquery subquery) {
      Span span = subquery.span();
      List<String> names = subquery.query().columns().stream().map(Column::name).toList();
      return List.of(span.source(), span.start(), span.end(), names);
    } else if (expr instanceof Expr.KeyIn in) {
      return List.of(in.sourceColumns(), System.identityHashCode(in.source()));
    }
    return "";
  }

  /** Visits {@code expr} and then everything beneath it. */
  public static void walk(Expr expr, Consumer<Expr> visitor) {
    visitor.accept(expr);
    // The quick compiler allocates every list and iterator, so the walks loop by index, and take
    // a comparison, the commonest operator, apart themselves.
    if (expr instanceof Expr.Compare compare) {
      walk(compare.left(), visitor);
      walk(compare.right(), visitor);
      return;
    } else if (isLeaf(expr)) {
      return;
    }
    List<Expr> children = children(expr);
    for (int i = 0; i < children.size(); i++) {
      walk(children.get(i), visitor);
    }
  }

  /** Whether {@code expr} or anything beneath it passes {@code test}. */
  public static boolean any(Expr expr, Predicate<Expr> test) {
    if (test.test(expr)) {
      return true;
    } else if (expr instanceof Expr.Compare compare) {
      return any(compare.left(), test) || any(compare.right(), test);
    } else if (isLeaf(expr)) {
      return false;
    }
    List<Expr> children = children(expr);
    for (int i = 0; i < children.size(); i++) {
      if (any(children.get(i), test)) {
        return true;
      }
    }
    return false;
  }

  public static boolean hasSubquery(Expr expr) {
    return any(expr, node -> node instanceof Expr.Subquery);
  }

  /** Whether it holds a subquery, or a match with the keys of a table. */
  public static boolean readsAQuery(Expr expr) {
    return any(expr, node -> node instanceof Expr.Subquery || node instanceof Expr.KeyIn);
  }

  /** The subqueries in the expressions, without those inside another's query. */
  public static List<Expr.Subquery> subqueries(List<Expr> exprs) {
    return all(Expr.Subquery.class, exprs);
  }

  /** The nodes of one kind in the expressions, in the order written. */
  public static <T extends Expr> List<T> all(Class<T> kind, List<Expr> exprs) {
    List<T> found = new ArrayList<>(0);
    for (Expr expr : exprs) {
      walk(
          expr,
          node -> {
            if (kind.isInstance(node)) {
              found.add(kind.cast(node));
            }
          });
    }
    return found;
  }

  /** The columns that it may read: those named, candidates, and a subquery's outer columns. */
  public static Set<Column> columns(Expr expr) {
    Set<Column> found = new LinkedHashSet<>();
    addColumns(expr, found);
    return found;
  }

  public static void addColumns(Expr expr, Collection<Column> found) {
    if (expr instanceof Expr.ColumnRef ref) {
      found.add(ref.column());
      return;
    } else if (expr instanceof Expr.Literal) {
      return;
    } else if (expr instanceof Expr.Compare compare) {
      addColumns(compare.left(), found);
      addColumns(compare.right(), found);
      return;
    } else if (expr instanceof Expr.Unresolved unresolved) {
      found.addAll(unresolved.candidates());
    } else if (expr instanceof Expr.Subquery subquery) {
      found.addAll(subquery.outerColumns());
    }
    List<Expr> children = children(expr);
    for (int i = 0; i < children.size(); i++) {
      addColumns(children.get(i), found);
    }
  }

  /** The column, if the expression is nothing but a reference to one. */
  public static @Nullable Column asColumn(Expr expr) {
    return expr instanceof Expr.ColumnRef ref ? ref.column() : null;
  }

  /** The expression without the {@link Expr.Assumed} marks at its top. */
  public static Expr likely(Expr expr) {
    return expr instanceof Expr.Assumed assumed ? likely(assumed.value()) : expr;
  }

  /** The terms of nested ANDs; none for null. */
  public static List<Expr> conjuncts(@Nullable Expr expr) {
    return terms(expr, Expr.And.class);
  }

  /** The terms of nested ORs. */
  public static List<Expr> disjuncts(Expr expr) {
    return terms(expr, Expr.Or.class);
  }

  private static List<Expr> terms(@Nullable Expr expr, Class<? extends Expr> connective) {
    List<Expr> terms = new ArrayList<>();
    if (expr != null) {
      addTerms(expr, connective, terms);
    }
    return terms;
  }

  private static void addTerms(Expr expr, Class<? extends Expr> connective, List<Expr> terms) {
    if (!connective.isInstance(expr)) {
      terms.add(expr);
      return;
    }
    for (Expr term : children(expr)) {
      addTerms(term, connective, terms);
    }
  }

  /** A whole number that nobody wrote, with a text of its own. */
  public static Expr number(int value) {
    String digits = Integer.toString(value);
    return new Expr.Literal(
        Expr.Literal.Kind.NUMBER,
        digits,
        SqlType.of(SqlType.Kind.INTEGER),
        new Span(Source.of("number", digits), 0, digits.length()));
  }

  /** The AND of one term or more. */
  public static Expr and(List<Expr> terms, Span span) {
    return terms.size() == 1 ? terms.get(0) : new Expr.And(terms, span);
  }

  /** The OR of one term or more. */
  public static Expr or(List<Expr> terms, Span span) {
    return terms.size() == 1 ? terms.get(0) : new Expr.Or(terms, span);
  }
}
