package dev.sqlwright.facts.condition;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The algebra of conditions. A condition is a list of terms that must all be true, with NOT pushed
 * to the atoms. In that form, replacing any atom by TRUE gives a condition that the original
 * implies, which is what makes it safe to drop what cannot be carried along.
 */
public final class Conditions {
  private Conditions() {}

  /** What to make of an atom: a condition that it implies, or null for none. */
  public interface AtomRule {
    @Nullable Expr apply(Expr atom);
  }

  /** The terms of a written condition. What all the arms of an OR share becomes a term itself. */
  public static List<Expr> of(@Nullable Expr condition) {
    List<Expr> terms = new ArrayList<>();
    if (condition != null) {
      addTerms(condition, terms);
    }
    return terms;
  }

  /** The same, without those that are {@linkplain ConditionSize#isTooLargeToCopy too large}. */
  public static List<Expr> copyable(@Nullable Expr condition) {
    List<Expr> terms = new ArrayList<>();
    for (Expr written : Exprs.conjuncts(condition)) {
      if (!ConditionSize.isTooLargeToCopy(written)) {
        addTerms(written, terms);
      }
    }
    return terms;
  }

  private static void addTerms(Expr expr, List<Expr> terms) {
    if (expr instanceof Expr.Compare compare) {
      if (compare.operator() == Comparison.EQUAL
          && compare.left() instanceof Expr.Call
          && areRows(compare.left(), List.of(compare.right()))) {
        terms.addAll(anyRow(compare.left(), List.of(compare.right()), compare.span()));
      } else {
        addAtom(expr, terms);
      }
    } else if (expr instanceof Expr.Not not) {
      if (hasNegatedForm(not.operand())) {
        addNegatedTerms(not.operand(), terms);
      } else {
        terms.add(not);
      }
    } else if (expr instanceof Expr.And and) {
      for (int i = 0; i < and.terms().size(); i++) {
        addTerms(and.terms().get(i), terms);
      }
    } else if (expr instanceof Expr.Or) {
      terms.addAll(anyOf(arms(Exprs.disjuncts(expr), Conditions::addTerms), expr.span()));
    } else if (expr instanceof Expr.InList in && !in.negated() && areRows(in.value(), in.items())) {
      terms.addAll(anyRow(in.value(), in.items(), in.span()));
    } else if (expr instanceof Expr.Call call && call.is(Builtin.IS_TRUE)) {
      addTerms(call.arguments().get(0), terms);
    } else {
      addAtom(expr, terms);
    }
  }

  private static void addNegatedTerms(Expr expr, List<Expr> terms) {
    if (expr instanceof Expr.Not not) {
      addTerms(not.operand(), terms);
    } else if (expr instanceof Expr.Or or) {
      or.terms().forEach(arm -> addNegatedTerms(arm, terms));
    } else if (expr instanceof Expr.And) {
      terms.addAll(anyOf(arms(Exprs.conjuncts(expr), Conditions::addNegatedTerms), expr.span()));
    } else {
      addAtom(negation(expr), terms);
    }
  }

  private static List<List<Expr>> arms(List<Expr> written, BiConsumer<Expr, List<Expr>> addTerms) {
    List<List<Expr>> arms = new ArrayList<>(written.size());
    for (Expr arm : written) {
      List<Expr> terms = new ArrayList<>(2);
      addTerms.accept(arm, terms);
      arms.add(terms);
    }
    return arms;
  }

  private static void addAtom(Expr atom, List<Expr> terms) {
    Boolean truth = Constants.truth(atom);
    if (truth == null) {
      terms.add(atom);
    } else if (!truth) {
      terms.add(never(atom.span()));
    }
  }

  private static boolean areRows(Expr value, List<Expr> items) {
    return value instanceof Expr.Call row
        && row.isRow()
        && !items.isEmpty()
        && items.stream()
            .allMatch(
                item ->
                    item instanceof Expr.Call other
                        && other.isRow()
                        && other.arguments().size() == row.arguments().size());
  }

  /** {@code (a, b) IN ((1, 2), (3, 4))} field by field, so that each table can take its part. */
  private static List<Expr> anyRow(Expr row, List<Expr> items, Span span) {
    List<Expr> fields = Exprs.children(row);
    List<List<Expr>> arms = new ArrayList<>(items.size());
    for (Expr item : items) {
      List<Expr> arm = new ArrayList<>(fields.size());
      for (int i = 0; i < fields.size(); i++) {
        arm.add(
            new Expr.Compare(Comparison.EQUAL, fields.get(i), Exprs.children(item).get(i), span));
      }
      arms.add(arm);
    }
    return anyOf(arms, span);
  }

  private static boolean hasNegatedForm(Expr expr) {
    return expr instanceof Expr.And
        || expr instanceof Expr.Or
        || expr instanceof Expr.Not
        || expr instanceof Expr.Literal
        || !(negation(expr) instanceof Expr.Not);
  }

  private static Expr negation(Expr atom) {
    Span span = atom.span();
    if (DynamicEquality.isUsedBy(atom)) {
      return new Expr.Not(atom, span);
    } else if (atom instanceof Expr.Compare compare) {
      return new Expr.Compare(compare.operator().negated(), compare.left(), compare.right(), span);
    } else if (atom instanceof Expr.Between between) {
      return new Expr.Between(
          between.value(), between.low(), between.high(), !between.negated(), span);
    } else if (atom instanceof Expr.InList in) {
      return new Expr.InList(in.value(), in.items(), !in.negated(), span);
    } else if (atom instanceof Expr.IsNull isNull
        // A row with one NULL field is neither NULL nor NOT NULL.
        && !isNull.value().type().mayBeRow()) {
      return new Expr.IsNull(isNull.value(), !isNull.negated(), span);
    }
    return new Expr.Not(atom, span);
  }

  /**
   * The comparisons that together say what the term does: two for BETWEEN, none for most others.
   */
  public static List<Expr.Compare> comparisons(Expr term) {
    if (term instanceof Expr.Between between && !between.negated()) {
      return List.of(
          new Expr.Compare(
              Comparison.GREATER_OR_EQUAL, between.value(), between.low(), term.span()),
          new Expr.Compare(Comparison.LESS_OR_EQUAL, between.value(), between.high(), term.span()));
    }
    return term instanceof Expr.Compare compare ? List.of(compare) : List.of();
  }

  /** The equalities that an IN needs a row of its subquery to meet. */
  public static List<Expr> pairs(Expr.Subquery subquery) {
    List<Column> outputs = subquery.query().columns();
    if (subquery.kind() != Expr.Subquery.Kind.ANY
        || subquery.comparison() != Comparison.EQUAL
        || outputs.size() != subquery.operands().size()) {
      return List.of();
    }
    List<Expr> pairs = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      if (outputs.get(i).isRest()) {
        return List.of();
      }
      Expr output = new Expr.ColumnRef(outputs.get(i), subquery.span());
      pairs.add(
          new Expr.Compare(Comparison.EQUAL, subquery.operands().get(i), output, subquery.span()));
    }
    return pairs;
  }

  public static Expr never(Span span) {
    return new Expr.Literal(Expr.Literal.Kind.BOOLEAN, "false", Expr.BOOLEAN, span);
  }

  public static boolean isFalse(Expr term) {
    return term instanceof Expr.Literal literal
        && literal.kind() == Expr.Literal.Kind.BOOLEAN
        && literal.value().equals("false");
  }

  /** The condition that holds when any of the arms does. */
  public static List<Expr> anyOf(List<List<Expr>> allArms, Span span) {
    List<List<Expr>> arms = new ArrayList<>(allArms.size());
    for (List<Expr> arm : allArms) {
      if (arm.isEmpty() || allArms.size() == 1) {
        return arm;
      } else if (!holdsFalse(arm)) {
        arms.add(arm);
      }
    }
    if (arms.isEmpty()) {
      return allArms.isEmpty() ? List.of() : allArms.get(0);
    }
    List<Expr> terms = new ArrayList<>(distinct(arms.get(0)));
    for (int i = 1; i < arms.size() && !terms.isEmpty(); i++) {
      ExprSet arm = ExprSet.of(arms.get(i));
      terms.removeIf(term -> !arm.contains(term));
    }
    ExprSet shared = ExprSet.of(terms);
    ExprSet rest = new ExprSet(arms.size());
    for (List<Expr> arm : arms) {
      List<Expr> own = distinct(arm);
      if (!terms.isEmpty()) {
        own = new ArrayList<>(own);
        own.removeIf(shared::contains);
      }
      if (own.isEmpty()) {
        return terms;
      } else if (own.size() == 1 && own.get(0) instanceof Expr.Or or) {
        Exprs.disjuncts(or).forEach(rest::add);
      } else {
        rest.add(Exprs.and(own, span));
      }
    }
    terms.add(Exprs.or(rest.inOrder(), span));
    return terms;
  }

  private static boolean holdsFalse(List<Expr> terms) {
    for (int i = 0; i < terms.size(); i++) {
      if (isFalse(terms.get(i))) {
        return true;
      }
    }
    return false;
  }

  /** What the condition implies when each atom is replaced as the rule says. */
  public static List<Expr> weaken(List<Expr> condition, AtomRule rule) {
    List<Expr> terms = new ArrayList<>(condition.size());
    for (Expr term : condition) {
      addWeakened(term, rule, terms);
    }
    return terms;
  }

  private static void addWeakened(Expr expr, AtomRule rule, List<Expr> terms) {
    if (expr instanceof Expr.And and) {
      for (int i = 0; i < and.terms().size(); i++) {
        addWeakened(and.terms().get(i), rule, terms);
      }
    } else if (expr instanceof Expr.Or or) {
      addWeakenedArms(or, rule, terms);
    } else {
      Expr implied = rule.apply(expr);
      if (implied == expr) {
        terms.add(expr);
      } else if (implied != null) {
        addTerms(implied, terms);
      }
    }
  }

  private static void addWeakenedArms(Expr.Or or, AtomRule rule, List<Expr> terms) {
    // The arms are listed only once one of them changes: most rules leave most ORs as they are.
    List<List<Expr>> arms = null;
    List<Expr> weakened = new ArrayList<>(2);
    for (int i = 0; i < or.terms().size(); i++) {
      Expr arm = or.terms().get(i);
      addWeakened(arm, rule, weakened);
      if (weakened.isEmpty()) {
        return;
      } else if (arms == null && weakened.size() == 1 && weakened.get(0) == arm) {
        weakened.clear();
        continue;
      } else if (arms == null) {
        arms = new ArrayList<>(or.terms().size());
        for (Expr unchanged : or.terms().subList(0, i)) {
          arms.add(List.of(unchanged));
        }
      }
      arms.add(weakened);
      weakened = new ArrayList<>(2);
    }
    terms.addAll(arms == null ? List.of(or) : anyOf(arms, or.span()));
  }

  /** What the condition says about the columns that pass the test, and about no others. */
  public static List<Expr> about(List<Expr> condition, Predicate<Column> kept) {
    return weaken(condition, atom -> replace(atom, ref -> kept.test(ref.column()) ? ref : null));
  }

  /** Gives what stands for a column, or null when nothing does. */
  public interface Replacement {
    @Nullable Expr apply(Expr.ColumnRef ref);
  }

  /** The atom with each column replaced; null when one cannot be. A key match can lose keys. */
  public static @Nullable Expr replace(Expr atom, Replacement replacement) {
    if (!(atom instanceof Expr.KeyIn in)) {
      return replaceIn(atom, replacement);
    }
    List<Expr> keys = new ArrayList<>();
    List<Column> sources = new ArrayList<>();
    for (int i = 0; i < in.keys().size(); i++) {
      Expr key = replaceIn(in.keys().get(i), replacement);
      if (key != null) {
        keys.add(key);
        sources.add(in.sourceColumns().get(i));
      }
    }
    return keys.isEmpty() ? null : new Expr.KeyIn(keys, in.source(), sources, in.span());
  }

  private static @Nullable Expr replaceIn(Expr expr, Replacement replacement) {
    if (expr instanceof Expr.ColumnRef ref) {
      return replacement.apply(ref);
    } else if (expr instanceof Expr.Literal) {
      return expr;
    } else if (expr instanceof Expr.Compare compare) {
      Expr left = replaceIn(compare.left(), replacement);
      Expr right = left == null ? null : replaceIn(compare.right(), replacement);
      if (left == null || right == null) {
        return null;
      }
      return left == compare.left() && right == compare.right()
          ? expr
          : new Expr.Compare(compare.operator(), left, right, expr.span());
    } else if (expr instanceof Expr.Unresolved
        || (expr instanceof Expr.Subquery subquery && !subquery.outerColumns().isEmpty())) {
      return null;
    }
    List<Expr> children = Exprs.children(expr);
    List<Expr> changed = null;
    for (int i = 0; i < children.size(); i++) {
      Expr child = replaceIn(children.get(i), replacement);
      if (child == null) {
        return null;
      } else if (child != children.get(i)) {
        changed = changed == null ? new ArrayList<>(children) : changed;
        changed.set(i, child);
      }
    }
    return changed == null ? expr : Exprs.withChildren(expr, changed);
  }

  /** Marks an atom as likely but not proved, so that reports use it and rewrites do not. */
  public static Expr unproved(Expr atom) {
    return atom instanceof Expr.Assumed ? atom : new Expr.Assumed(atom, atom.span());
  }

  public static boolean isProved(Expr expr) {
    return !Exprs.any(expr, e -> e instanceof Expr.Assumed);
  }

  public static List<Expr> distinct(List<Expr> terms) {
    if (terms.size() < 2 || (terms.size() == 2 && !Exprs.same(terms.get(0), terms.get(1)))) {
      return terms;
    }
    return ExprSet.of(terms).inOrder();
  }

  public static List<Expr> both(List<Expr> first, List<Expr> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    List<Expr> terms = new ArrayList<>(first);
    terms.addAll(second);
    return terms;
  }

  /** Whether the expression has more nodes than the limit. The items of an IN list count as one. */
  public static boolean isLargerThan(Expr expr, int limit) {
    return roomLeft(expr, limit) < 0;
  }

  private static int roomLeft(Expr expr, int room) {
    int left = room - 1;
    for (Expr child : expr instanceof Expr.InList in ? List.of(in.value()) : Exprs.children(expr)) {
      if (left < 0) {
        break;
      }
      left = roomLeft(child, left);
    }
    return left;
  }
}
