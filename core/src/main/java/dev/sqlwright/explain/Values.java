package dev.sqlwright.explain;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SortKey;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.FunctionTraits;
import dev.sqlwright.dialect.Functions;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts the values of one SELECT into words: "the sum of amount where status is 'paid'". */
final class Values {
  private static final List<String> TIME_ENDINGS =
      List.of("_at", "_on", "_date", "_time", "_ts", "timestamp");

  private final Words words;
  private final Names names;
  private final Names.@Nullable Scope scope;
  private final Formulas formulas;

  /** With no scope, no column is qualified. */
  Values(Words words, Names names, Names.@Nullable Scope scope) {
    this.words = words;
    this.names = names;
    this.scope = scope;
    this.formulas = new Formulas(names, scope, words.verbose());
  }

  Conditions conditions() {
    return new Conditions(words, names, this);
  }

  String formula(Expr expr) {
    return CodeSpans.of(formulas.of(expr));
  }

  String formula(String function, List<Expr> arguments) {
    return CodeSpans.of(formulas.ofCall(function, false, arguments));
  }

  /** A noun phrase that can stand inside a sentence. */
  String brief(Expr written) {
    Expr expr = names.resolve(written);
    Column column = Exprs.asColumn(expr);
    Relation.Aggregate.Call aggregate = names.aggregate(column);
    if (aggregate != null) {
      return aggregate(aggregate);
    } else if (column != null && isOuter(column)) {
      return words.say(Phrase.OUTER, formula(expr));
    } else if (expr instanceof Expr.Subquery subquery && subquery.operands().isEmpty()) {
      return subquery.kind() == Expr.Subquery.Kind.EXISTS
          ? formula(expr)
          : words.say(Phrase.QUERY_VALUE, step(subquery));
    }
    return formula(expr);
  }

  /** The fullest wording, which may hold commas and so must end its sentence. */
  String full(Expr written) {
    Expr expr = names.resolve(written);
    Relation.Window.Call window = names.window(Exprs.asColumn(expr));
    if (window != null) {
      return window(window);
    } else if (expr instanceof Expr.Case choice) {
      return choice(choice);
    } else if (Formulas.isCondition(expr)) {
      return words.say(Phrase.WHETHER, conditions().of(expr));
    } else if (expr instanceof Expr.Call call && call.arguments().size() == 2) {
      Expr first = call.arguments().get(0);
      Expr second = call.arguments().get(1);
      if (List.of("coalesce", "nvl", "ifnull").contains(call.name())) {
        return words.say(Phrase.FALLBACK, brief(first), brief(second));
      } else if (call.name().equals("date_trunc") && unit(first) != null) {
        return words.say(Phrase.TRUNCATED, brief(second), Objects.requireNonNull(unit(first)));
      }
    }
    return brief(expr);
  }

  private static @Nullable String unit(Expr expr) {
    String word =
        expr instanceof Expr.Keyword keyword
            ? keyword.word()
            : expr instanceof Expr.Literal literal ? literal.value().toLowerCase(Locale.ROOT) : "";
    List<String> units = List.of("year", "quarter", "month", "week", "day", "hour", "minute");
    return units.contains(word) ? word : null;
  }

  String step(Expr.Subquery subquery) {
    return CodeSpans.of(Objects.requireNonNull(names.of(subquery.query())));
  }

  /** Whether the value is just a column of the input, with nothing computed. */
  boolean isCopy(Expr written) {
    Expr expr = names.resolve(written);
    Column column = Exprs.asColumn(expr);
    return expr instanceof Expr.Unresolved
        || (column != null && names.aggregate(column) == null && names.window(column) == null);
  }

  private boolean isOuter(Column column) {
    Names.Item owner = names.owner(column);
    return scope != null && owner != null && owner.scope() != scope;
  }

  private String choice(Expr.Case choice) {
    List<String> arms =
        words.cut(
            choice.arms(),
            arm -> words.say(Phrase.WHEN, brief(arm.result()), conditions().of(test(choice, arm))),
            Phrase.MORE);
    Expr otherwise = choice.otherwise();
    arms.add(
        words.say(Phrase.OTHERWISE, otherwise == null ? CodeSpans.of("null") : brief(otherwise)));
    return String.join(words.say(Phrase.CLAUSE_COMMA), arms);
  }

  private static Expr test(Expr.Case choice, Expr.Case.When arm) {
    return choice.operand() == null
        ? arm.condition()
        : new Expr.Compare(Comparison.EQUAL, choice.operand(), arm.condition(), choice.span());
  }

  private String aggregate(Relation.Aggregate.Call call) {
    String text = summary(call.function(), call.distinct(), call.arguments());
    if (call.filter() != null) {
      text = words.say(Phrase.WHERE, text, conditions().of(call.filter()));
    }
    return call.order().isEmpty() ? text : words.say(Phrase.ORDERED, text, order(call.order()));
  }

  private String summary(String function, boolean distinct, List<Expr> arguments) {
    if (function.equals("count") && !distinct && (arguments.isEmpty() || isOne(arguments.get(0)))) {
      return words.say(Phrase.ROW_COUNT);
    }
    Phrase phrase = arguments.isEmpty() ? null : phraseOf(function, distinct, arguments);
    if (phrase == null) {
      return CodeSpans.of(formulas.ofCall(function, distinct, arguments));
    }
    Expr argument = names.resolve(arguments.get(0));
    if (argument instanceof Expr.Case choice && onlySelects(choice, function)) {
      Expr.Case.When arm = choice.arms().get(0);
      boolean counts = !distinct && function.equals("sum") && isOne(arm.result());
      String whole =
          counts ? words.say(Phrase.ROW_COUNT) : summary(function, distinct, List.of(arm.result()));
      return words.say(Phrase.WHERE, whole, conditions().of(test(choice, arm)));
    }
    boolean counted = phrase == Phrase.COUNT || phrase == Phrase.COUNT_DISTINCT;
    String subject = counted ? formula(argument) : brief(argument);
    return words.say(phrase, distinct && !counted ? words.say(Phrase.DIFFERENT, subject) : subject);
  }

  /** Whether a CASE inside the aggregate does no more than pick the rows that count. */
  private static boolean onlySelects(Expr.Case choice, String function) {
    Expr otherwise = choice.otherwise();
    return choice.arms().size() == 1
        && (otherwise == null
            || (otherwise instanceof Expr.Literal literal
                && (literal.kind() == Expr.Literal.Kind.NULL
                    || (function.equals("sum") && literal.value().equals("0")))));
  }

  private static boolean isOne(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.value().equals("1");
  }

  private @Nullable Phrase phraseOf(String function, boolean distinct, List<Expr> arguments) {
    if (List.of("listagg", "string_agg", "array_agg").contains(function)) {
      return Phrase.LIST_OF;
    } else if (arguments.size() > 1) {
      return null;
    }
    boolean time = isTime(arguments.get(0));
    return switch (function) {
      case "count" -> distinct ? Phrase.COUNT_DISTINCT : Phrase.COUNT;
      case "sum" -> Phrase.SUM;
      case "avg" -> Phrase.AVERAGE;
      case "median" -> Phrase.MEDIAN;
      case "min" -> time ? Phrase.EARLIEST : Phrase.LOWEST;
      case "max" -> time ? Phrase.LATEST : Phrase.HIGHEST;
      case "any_value" -> Phrase.ANY_VALUE;
      case "lag" -> Phrase.PREVIOUS;
      case "lead" -> Phrase.NEXT;
      case "first_value" -> Phrase.FIRST_VALUE;
      case "last_value" -> Phrase.LAST_VALUE;
      default -> null;
    };
  }

  private String window(Relation.Window.Call call) {
    String text;
    if (Names.isRanking(call)) {
      text = words.say(call.function().equals("row_number") ? Phrase.ROW_NUMBER : Phrase.RANK);
    } else {
      text = framed(summary(call.function(), false, call.arguments()), call);
    }
    return within(text, call);
  }

  private String framed(String text, Relation.Window.Call call) {
    if (call.frame() == null) {
      if (call.order().isEmpty()) {
        return call.partitionBy().isEmpty() ? words.say(Phrase.OVERALL, text) : text;
      }
      boolean accumulates = Functions.of(call.function()).kind() == FunctionTraits.Kind.AGGREGATE;
      return accumulates ? words.say(Phrase.SO_FAR, text) : text;
    }
    String frame = call.frame().excerpt(200).toLowerCase(Locale.ROOT);
    String[] parts = frame.replace(" between", "").replace(" and current row", "").split(" ", -1);
    if (frame.endsWith("unbounded preceding and unbounded following")) {
      return text;
    } else if (parts.length == 3 && parts[2].equals("preceding")) {
      if (parts[1].equals("unbounded")) {
        return words.say(Phrase.SO_FAR, text);
      } else if (parts[0].equals("rows") && parts[1].chars().allMatch(Character::isDigit)) {
        return words.say(Phrase.LAST_ROWS, text, parts[1]);
      }
    }
    return words.say(Phrase.FRAMED, text);
  }

  /** Adds the partition and the order of a window: "... for each user_id, ordered by day". */
  String within(String text, Relation.Window.Call call) {
    String scoped =
        call.partitionBy().isEmpty()
            ? text
            : words.say(Phrase.FOR_EACH, text, words.list(call.partitionBy(), this::formula));
    return call.order().isEmpty() ? scoped : words.say(Phrase.ORDERED, scoped, order(call.order()));
  }

  String order(List<SortKey> keys) {
    return words.list(keys, this::direction);
  }

  private String direction(SortKey key) {
    String value = brief(key.value());
    if (isTime(key.value())) {
      return words.say(key.descending() ? Phrase.LATEST_FIRST : Phrase.EARLIEST_FIRST, value);
    } else if (!key.descending()) {
      return value;
    }
    return words.say(key.value().type().isText() ? Phrase.DESCENDING : Phrase.HIGHEST_FIRST, value);
  }

  /** Only chooses between "later" and "more", so with no type a telling name is enough. */
  boolean isTime(Expr written) {
    Expr expr = names.resolve(written);
    if (expr instanceof Expr.Literal literal) {
      String text = literal.value();
      return text.length() >= 10 && text.charAt(4) == '-' && text.charAt(7) == '-';
    } else if (expr.type().kind() != SqlType.Kind.UNKNOWN) {
      return expr.type().isDateOrTimestamp();
    }
    String name =
        expr instanceof Expr.ColumnRef ref
            ? ref.column().name()
            : expr instanceof Expr.Unresolved unresolved ? unresolved.name() : "";
    String padded = "_" + name.toLowerCase(Locale.ROOT);
    return TIME_ENDINGS.stream().anyMatch(padded::endsWith);
  }
}
