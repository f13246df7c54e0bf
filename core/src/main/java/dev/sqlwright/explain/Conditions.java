package dev.sqlwright.explain;

import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import java.util.List;

/** Puts a condition into words: "status is 'paid' and ordered_at is after '2024-01-01'". */
final class Conditions {
  /** Past this depth of AND inside OR, words are harder to follow than a formula. */
  private static final int MAX_DEPTH = 3;

  private final Words words;
  private final Names names;
  private final Values values;
  private int depth;

  Conditions(Words words, Names names, Values values) {
    this.words = words;
    this.names = names;
    this.values = values;
  }

  String of(Expr condition) {
    return of(condition, false);
  }

  /** As one of several terms, so that its own AND or OR is set off from theirs. */
  String term(Expr written) {
    Expr condition = names.resolve(written);
    boolean compound = condition instanceof Expr.And || condition instanceof Expr.Or;
    return compound ? words.say(Phrase.BRACKETS, of(condition)) : of(condition);
  }

  private String of(Expr written, boolean negated) {
    Expr expr = names.resolve(written);
    if (expr instanceof Expr.Not not) {
      return of(not.operand(), !negated);
    } else if (expr instanceof Expr.And || expr instanceof Expr.Or) {
      return negated ? words.say(Phrase.NOT, term(expr)) : connective(expr);
    } else if (expr instanceof Expr.Compare compare) {
      Comparison operator = negated ? compare.operator().negated() : compare.operator();
      return isConstant(compare.left()) && !isConstant(compare.right())
          ? compare(compare.right(), operator.mirrored(), compare.left())
          : compare(compare.left(), operator, compare.right());
    } else if (expr instanceof Expr.Between between) {
      return words.say(
          between.negated() != negated ? Phrase.NOT_BETWEEN : Phrase.BETWEEN,
          values.brief(between.value()),
          values.brief(between.low()),
          values.brief(between.high()));
    } else if (expr instanceof Expr.InList in) {
      return inList(in, in.negated() != negated);
    } else if (expr instanceof Expr.IsNull isNull) {
      Phrase phrase = isNull.negated() != negated ? Phrase.NOT_NULL : Phrase.NULL;
      return words.say(phrase, values.brief(isNull.value()));
    } else if (expr instanceof Expr.Subquery subquery
        && subquery.kind() != Expr.Subquery.Kind.SCALAR) {
      return subquery(subquery, negated);
    } else if (expr instanceof Expr.Call call && isLike(call)) {
      return like(call, negated);
    }
    return words.say(negated ? Phrase.FALSE : Phrase.TRUE, values.brief(expr));
  }

  private String connective(Expr expr) {
    if (depth == MAX_DEPTH) {
      return values.formula(expr);
    }
    boolean all = expr instanceof Expr.And;
    depth++;
    List<String> terms =
        words.cut(all ? Exprs.conjuncts(expr) : Exprs.disjuncts(expr), this::term, Phrase.MORE);
    depth--;
    return words.joined(terms, all ? Phrase.ALSO : Phrase.OR);
  }

  private static boolean isConstant(Expr expr) {
    return expr instanceof Expr.Literal
        || expr instanceof Expr.Parameter
        || (expr instanceof Expr.Cast cast && isConstant(cast.value()));
  }

  private String compare(Expr left, Comparison operator, Expr right) {
    boolean time = values.isTime(left) || values.isTime(right);
    return words.say(
        phrase(operator, isConstant(right), time), values.brief(left), values.brief(right));
  }

  private static Phrase phrase(Comparison operator, boolean constant, boolean time) {
    return switch (operator) {
      case EQUAL -> constant ? Phrase.IS : Phrase.EQUALS;
      case NOT_EQUAL -> constant ? Phrase.IS_NOT : Phrase.DIFFERS;
      case LESS -> time ? Phrase.BEFORE : Phrase.LESS;
      case LESS_OR_EQUAL -> time ? Phrase.NOT_AFTER : Phrase.AT_MOST;
      case GREATER -> time ? Phrase.AFTER : Phrase.GREATER;
      case GREATER_OR_EQUAL -> time ? Phrase.NOT_BEFORE : Phrase.AT_LEAST;
      case DISTINCT -> Phrase.DIFFERS_WITH_NULLS;
      case NOT_DISTINCT -> Phrase.SAME_WITH_NULLS;
    };
  }

  private String inList(Expr.InList in, boolean negated) {
    if (in.items().size() == 1) {
      return compare(
          in.value(), negated ? Comparison.NOT_EQUAL : Comparison.EQUAL, in.items().get(0));
    }
    return words.say(
        negated ? Phrase.NONE_OF : Phrase.ONE_OF,
        values.brief(in.value()),
        words.list(in.items(), values::formula));
  }

  private String subquery(Expr.Subquery subquery, boolean negated) {
    String step = values.step(subquery);
    Comparison operator = subquery.comparison();
    if (operator == null) {
      return words.say(negated ? Phrase.NOT_EXISTS : Phrase.EXISTS, step);
    }
    String subject = words.list(subquery.operands(), values::brief);
    boolean any = subquery.kind() == Expr.Subquery.Kind.ANY;
    if (any && operator == Comparison.EQUAL) {
      return words.say(negated ? Phrase.NOT_IN_QUERY : Phrase.IN_QUERY, subject, step);
    }
    return words.say(
        phrase(negated ? operator.negated() : operator, false, false),
        subject,
        words.say(any != negated ? Phrase.SOME_VALUE : Phrase.EVERY_VALUE, step));
  }

  private static boolean isLike(Expr.Call call) {
    return call.arguments().size() == 2
        && (call.name().equals("like") || call.name().equals("ilike"));
  }

  private String like(Expr.Call call, boolean negated) {
    Expr pattern = call.arguments().get(1);
    Phrase phrase = negated ? Phrase.NOT_MATCHES : Phrase.MATCHES;
    if (pattern instanceof Expr.Literal literal && literal.value().length() > 1) {
      String text = literal.value();
      boolean openStart = text.startsWith("%");
      boolean openEnd = text.endsWith("%");
      String core = text.substring(openStart ? 1 : 0, text.length() - (openEnd ? 1 : 0));
      if ((openStart || openEnd) && core.chars().noneMatch(c -> "%_\\".indexOf(c) >= 0)) {
        pattern = new Expr.Literal(literal.kind(), core, literal.type(), literal.span());
        if (!openStart) {
          phrase = negated ? Phrase.NOT_STARTS : Phrase.STARTS;
        } else if (!openEnd) {
          phrase = negated ? Phrase.NOT_ENDS : Phrase.ENDS;
        } else {
          phrase = negated ? Phrase.NOT_CONTAINS : Phrase.CONTAINS;
        }
      }
    }
    String text = words.say(phrase, values.brief(call.arguments().get(0)), values.brief(pattern));
    return call.name().equals("ilike")
        ? words.say(Phrase.GLOSS, text, words.say(Phrase.ANY_CASE))
        : text;
  }
}
