package dev.sqlwright.rewrite.rules.aggregate;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.FunctionTraits.Property;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.condition.NullRejection;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.facts.expression.Interchangeable;
import dev.sqlwright.facts.expression.Literals;
import dev.sqlwright.facts.relation.Duplicates;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.sql.ExprWriter;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.Select;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits each aggregate of a block in two: a partial one over some of its inputs, and a final one
 * that puts the partial results together.
 */
public final class PartialAggregates {
  private static final String COULD_FAIL =
      "a key or an aggregate's argument could fail on rows that the join drops";

  public enum Kind {
    SUM,
    COUNT,
    MIN,
    MAX
  }

  /** An aggregate of the lower inputs alone; a null argument counts their rows. */
  public record Partial(Kind function, @Nullable Expr argument) {
    public String sql(ExprWriter writer) {
      return function + "(" + (argument == null ? "*" : writer.write(argument)) + ")";
    }

    /** A name for its result. */
    public String hint() {
      return argument == null
          ? "rows"
          : function + (argument instanceof Expr.ColumnRef ref ? "_" + ref.column().name() : "");
    }
  }

  /** Computes partial results below the join. */
  public interface Producer {
    /** How the block reads it. A sum of no values is NULL; a count of none is 0 or NULL. */
    String read(Partial partial);

    /** Makes each partial result an item of {@code grouped}, as {@code below} writes it. */
    static Producer in(Select grouped, ExprWriter below) {
      return partial -> grouped.compute(partial.sql(below), partial.hint());
    }

    default Producer qualifiedBy(String alias) {
      return partial -> alias + "." + read(partial);
    }
  }

  private static final Partial ROWS = new Partial(Kind.COUNT, null);

  private final BlockShape shape;
  private final Set<Block.Input> lower;
  private final RuleContext context;
  private final boolean optional;
  private final Predicate<Partial> available;
  private final List<Expr> above = new ArrayList<>();

  /** For partial results that the statement will compute below a join. */
  public static PartialAggregates belowJoin(
      BlockShape shape, Set<Block.Input> lower, RuleContext context) {
    return ofAvailable(
        shape, lower, context, partial -> cannotFail(partial, shape, lower, context));
  }

  /** For partial results of all the block's inputs, where some filters may stay above. */
  static PartialAggregates ofAllInputs(BlockShape shape, RuleContext context) {
    Set<Block.Input> all = new LinkedHashSet<>(shape.inputs());
    return new PartialAggregates(
        shape, all, context, partial -> cannotFail(partial, shape, all, context));
  }

  /** For partial results of just the rows that the block aggregates. */
  public static PartialAggregates ofFinalRows(BlockShape shape, RuleContext context) {
    return new PartialAggregates(
        shape, new LinkedHashSet<>(shape.inputs()), context, partial -> true);
  }

  /** What is not {@code available} is computed from keys and the number of rows. */
  public static PartialAggregates ofAvailable(
      BlockShape shape, Set<Block.Input> lower, RuleContext context, Predicate<Partial> available) {
    return new PartialAggregates(
        shape, lower, context, available.and(partial -> staysNull(partial, shape, lower, context)));
  }

  private PartialAggregates(
      BlockShape shape, Set<Block.Input> lower, RuleContext context, Predicate<Partial> available) {
    this.available = available;
    this.shape = shape;
    this.lower = lower;
    this.context = context;
    this.optional = lower.stream().allMatch(shape::isOuter);
  }

  /** The inputs that the partial aggregates read. */
  Set<Block.Input> lower() {
    return lower;
  }

  /** Has the writer give the call in its {@link #finalForm}. */
  public void split(Relation.Aggregate.Call call, ExprWriter writer, Producer producer) {
    writer.rename(call.column(), finalForm(call, writer, producer));
  }

  /** The final form of a call, once the writer knows the names of the {@link #keys}. */
  public String finalForm(Relation.Aggregate.Call call, ExprWriter writer, Producer producer) {
    Relation.Aggregate aggregate = Objects.requireNonNull(shape.block().aggregate());
    Expr value = value(call);
    Kind function = call.is(Builtin.MIN) ? Kind.MIN : Kind.MAX;
    if (call.is(Builtin.MIN, Builtin.MAX) && value != null && isLower(function, value)) {
      return function + "(" + producer.read(new Partial(function, value)) + ")";
    } else if (Duplicates.ignores(call)) {
      above.addAll(Trees.expressions(call));
      return writer.call(call);
    }
    context.require(
        !aggregate.mayHaveOtherCalls()
            && call.order().isEmpty()
            && call.is(Builtin.COUNT, Builtin.SUM, Builtin.AVG),
        "one of its aggregates cannot be computed in parts");
    if (value == null || call.is(Builtin.COUNT)) {
      String total = "SUM(" + count(value, writer, producer) + ")";
      boolean neverNull =
          value == null && !aggregate.keys().isEmpty() && aggregate.sets().isEmpty();
      return "CAST(" + (neverNull ? total : "COALESCE(" + total + ", 0)") + " AS BIGINT)";
    }
    SqlType type = value.type();
    // A sum of REALs loses digits at each step, so its parts give another total.
    context.require(
        type.isExactNumber() || type.kind() == SqlType.Kind.DOUBLE,
        "it sums values that are not known to be exact numbers");
    String total = "SUM(" + sum(value, writer, producer) + ")";
    if (!call.is(Builtin.AVG)) {
      return type.isInteger() && type.kind() != SqlType.Kind.BIGINT
          ? "CAST(" + total + " AS BIGINT)"
          : total;
    } else if (context.isColumnStore() && type.kind() == SqlType.Kind.DECIMAL) {
      throw new Refusal("Redshift does not document how AVG rounds a decimal");
    }
    return "(" + total + " / NULLIF(SUM(" + count(value, writer, producer) + "), 0))";
  }

  /**
   * What is still evaluated for each joined row, apart from the terms, when these calls are split.
   */
  public List<Expr> expressionsAbove(Predicate<Relation.Aggregate.Call> split) {
    Relation.Aggregate aggregate = shape.block().aggregate();
    if (aggregate == null) {
      return shape.expressionsAbove(context.facts().requiredColumns()::isRequired);
    }
    requireMovable(aggregate, context);
    if (!aggregate.sets().isEmpty() && hasConfusableKeys(aggregate)) {
      throw new Refusal("a key of its grouping sets is a subquery, or a copy of another key");
    }
    above.clear();
    ExprWriter unnamed = context.sql().expressions(shape);
    aggregate.calls().stream()
        .filter(split)
        .forEach(call -> finalForm(call, unnamed, partial -> ""));
    aggregate.keys().forEach(key -> above.add(key.value()));
    return List.copyOf(above);
  }

  /** Its keys and arguments may be evaluated for other rows, and we know all its aggregates. */
  public static void requireMovable(Relation.Aggregate aggregate, RuleContext context) {
    context.require(
        !aggregate.mayHaveOtherCalls()
            && Trees.expressions(aggregate).stream()
                .allMatch(context.facts().determinism()::isMovable),
        "it calls a function that is volatile, or that may be an aggregate");
  }

  /** The lower inputs' columns to group by: those that the rest of the block reads. */
  public Set<Column> keys(List<BlockShape.Term> done, List<Expr> upper) {
    Set<Column> keys = shape.columnsNeeded(lower, done, upper);
    context.require(
        keys.stream()
            .filter(context.facts().fallibleColumns()::contains)
            .allMatch(key -> seesOnlyFinalRows(shape, lower) && isAlwaysAggregated(key)),
        COULD_FAIL);
    List<BlockShape.Term> later =
        shape.terms().stream().filter(term -> !done.contains(term)).toList();
    // Above the grouping, a join no longer sees the constants and filters that spare it some rows.
    context.require(
        later.stream()
            .filter(term -> term.inputs().size() > 1 || term.outerJoin() != null)
            .map(BlockShape.Term::expr)
            .noneMatch(context.facts().fallibleColumns()::failsUnguarded),
        COULD_FAIL);
    requireSafeKeys(keys, later.stream().map(BlockShape.Term::expr).toList(), upper);
    return keys;
  }

  /** In a subtotal's HAVING or window, PostgreSQL 15 does not always blank such a key. */
  private boolean hasConfusableKeys(Relation.Aggregate aggregate) {
    Set<Column> sources = new HashSet<>();
    for (Relation.Computed key : aggregate.keys()) {
      Column column = Exprs.asColumn(key.value());
      if (Exprs.readsAQuery(key.value()) || (column != null && !sources.add(copiedFrom(column)))) {
        return true;
      }
    }
    return false;
  }

  private Column copiedFrom(Column column) {
    return context.facts().origins().definition(column) instanceof Expr.ColumnRef copied
        ? copiedFrom(copied.column())
        : column;
  }

  /** Whether a key or an aggregate reads the column in every row, behind no CASE or FILTER. */
  private boolean isAlwaysAggregated(Column column) {
    Relation.Aggregate aggregate = shape.block().aggregate();
    return aggregate != null
        && Stream.concat(
                aggregate.keys().stream().map(Relation.Computed::value),
                aggregate.calls().stream()
                    .filter(call -> call.filter() == null)
                    .flatMap(call -> call.arguments().stream()))
            .anyMatch(use -> Failures.alwaysReads(use, column));
  }

  /** One of 'a' and 'a ' stands for both in a group, and LENGTH tells them apart. */
  public void requireSafeKeys(Set<Column> keys, List<Expr> terms, List<Expr> upper) {
    List<Expr> uses = new ArrayList<>(upper);
    uses.addAll(terms);
    // If a block further up ignores the duplicates, we do not see what it does with the values.
    boolean passesOn = shape.block().aggregate() == null && shape.block().distinct() == null;
    Interchangeable same = context.facts().interchangeable();
    for (Column key : keys) {
      context.require(
          same.canGroup(key, uses)
              && (!passesOn
                  || same.withinGroup(key.type())
                  || upper.stream().noneMatch(output -> Exprs.columns(output).contains(key))),
          "it can tell apart values that would fall into one group");
    }
  }

  public static boolean skipsNulls(Relation.Aggregate.Call call) {
    return call.has(Property.SKIPS_NULLS) && call.order().isEmpty();
  }

  /** The result of a call, where {@code value} is NULL if it had no rows. */
  public static String orEmpty(Relation.Aggregate.Call call, String value) {
    return call.has(Property.COUNTS) ? "COALESCE(" + value + ", 0)" : value;
  }

  /** The same as an aggregate, over one row that holds its result or over none. */
  public static String ofOneOrNone(Relation.Aggregate.Call call, String value) {
    return orEmpty(
        call,
        (call.column().type().kind() == SqlType.Kind.BOOLEAN ? "BOOL_OR(" : "MAX(") + value + ")");
  }

  /** The call's argument with its FILTER folded in; null for a plain COUNT(*). */
  public static @Nullable Expr value(Relation.Aggregate.Call call) {
    Expr argument = call.arguments().size() == 1 ? call.arguments().get(0) : null;
    if (call.filter() == null) {
      return argument instanceof Expr.Literal literal
              && literal.kind() != Expr.Literal.Kind.NULL
              && call.is(Builtin.COUNT)
              && !call.distinct()
          ? null
          : argument;
    }
    Expr counted = argument != null ? argument : Exprs.number(1);
    return new Expr.Case(
        null,
        List.of(new Expr.Case.When(call.filter(), counted)),
        null,
        counted.type(),
        call.span());
  }

  /** Whether the partial aggregate can compute it, for rows that the join may then drop. */
  boolean isLower(Kind function, Expr value) {
    return !shape.inputsOf(value).isEmpty()
        && shape.readsOnly(value, lower)
        && available.test(new Partial(function, value));
  }

  /** For a row with no match, COALESCE(o.amount, 1) is 1, and the partial sum is NULL. */
  private static boolean staysNull(
      Partial partial, BlockShape shape, Set<Block.Input> lower, RuleContext context) {
    Expr value = partial.argument();
    return context.allows(
        value == null
            || !lower.stream().allMatch(shape::isOuter)
            || NullRejection.isNullWith(value, column -> shape.owner(column) != null),
        "an aggregate's argument has a value for rows with no match");
  }

  private static boolean cannotFail(
      Partial partial, BlockShape shape, Set<Block.Input> lower, RuleContext context) {
    return context.allows(
        seesOnlyFinalRows(shape, lower)
            || partial.argument() == null
            || !context.facts().fallibleColumns().canFail(partial.argument()),
        COULD_FAIL);
  }

  /** A filter or a CASE that reads an outer query stays above, and no longer guards anything. */
  private static boolean seesOnlyFinalRows(BlockShape shape, Set<Block.Input> lower) {
    return lower.size() == shape.inputs().size()
        && !shape.isCorrelated()
        && shape.termsWithin(lower).size() == shape.terms().size();
  }

  private String weight(Producer producer) {
    return optional ? "COALESCE(" + producer.read(ROWS) + ", 1)" : producer.read(ROWS);
  }

  private String sum(Expr value, ExprWriter writer, Producer producer) {
    if (isLower(Kind.SUM, Failures.widen(value))) {
      return producer.read(new Partial(Kind.SUM, Failures.widen(value)));
    } else if (addsNothing(value)) {
      return writer.write(value);
    } else if (value instanceof Expr.Case choice
        && results(choice).stream()
            .allMatch(
                result ->
                    addsNothing(result)
                        || isNumberLiteral(result)
                        || result.type().kind() == choice.type().kind())) {
      return byArm(choice, writer, result -> sum(result, writer, producer));
    }
    String scaled = scaledSum(value, writer, producer);
    if (scaled != null) {
      return scaled;
    }
    // A sum shows the scale of its terms, so 1.0 cannot stand for 1.00 as it can in a comparison.
    boolean showsScale = value.type().isExactNumber() && !value.type().hasFixedScale();
    above.add(
        showsScale
            ? new Expr.Call(
                Builtin.TIMES.spelling(),
                List.of(value, Exprs.number(1)),
                value.type(),
                value.span())
            : value);
    // PostgreSQL sums BIGINTs as NUMERIC, where a product of two would overflow.
    boolean widens = value.type().kind() == SqlType.Kind.BIGINT && !context.isColumnStore();
    return (widens ? "CAST(" + writer.write(value) + " AS NUMERIC(19))" : writer.operand(value))
        + " * "
        + weight(producer);
  }

  private static boolean addsNothing(Expr value) {
    return value instanceof Expr.Literal literal
        && (literal.kind() == Expr.Literal.Kind.NULL || literal.value().equals("0"));
  }

  /** Unlike a number, '1.5' would take the type of the count by which it is multiplied. */
  private static boolean isNumberLiteral(Expr value) {
    return value instanceof Expr.Literal literal && literal.kind() == Expr.Literal.Kind.NUMBER;
  }

  /** The sum of amount * rate, for a rate that is one value in each partial group. */
  private @Nullable String scaledSum(Expr value, ExprWriter writer, Producer producer) {
    if (!(value instanceof Expr.Call product)
        || !product.is(Builtin.TIMES)
        || !value.type().hasFixedScale()
        || value.type().kind() == SqlType.Kind.BIGINT) {
      return null;
    }
    for (int side = 0; side < 2; side++) {
      Expr summed = Failures.widen(product.arguments().get(side));
      Expr factor = product.arguments().get(1 - side);
      if (isLower(Kind.SUM, summed) && !isLower(Kind.SUM, Failures.widen(factor))) {
        above.add(factor);
        return producer.read(new Partial(Kind.SUM, summed)) + " * " + writer.operand(factor);
      }
    }
    return null;
  }

  private String count(@Nullable Expr value, ExprWriter writer, Producer producer) {
    if (value == null || value instanceof Expr.Literal) {
      return value != null && Literals.isNull(value) ? "0" : weight(producer);
    } else if (isLower(Kind.COUNT, Failures.widen(value))) {
      boolean everyRow =
          value instanceof Expr.ColumnRef ref
              && lower.size() == 1
              && context.facts().nullability().of(lower.iterator().next().relation(), ref)
                  == Nullability.NOT_NULL;
      return producer.read(everyRow ? ROWS : new Partial(Kind.COUNT, Failures.widen(value)));
    } else if (value instanceof Expr.Case choice) {
      return byArm(choice, writer, result -> count(result, writer, producer));
    }
    requireNoRow(value, context);
    above.add(value);
    return "CASE WHEN " + writer.operand(value) + " IS NOT NULL THEN " + weight(producer) + " END";
  }

  public static void requireNoRow(Expr counted, RuleContext context) {
    if (counted.type().isSuper()) {
      throw new Refusal("Redshift does not document how it counts a null SUPER value");
    }
    context.require(
        !counted.type().mayBeRow(),
        "it counts a value that may be a row, which COUNT and IS NULL judge differently");
  }

  private static List<Expr> results(Expr.Case choice) {
    List<Expr> results =
        new ArrayList<>(choice.arms().stream().map(Expr.Case.When::result).toList());
    if (choice.otherwise() != null) {
      results.add(choice.otherwise());
    }
    return results;
  }

  /** The conditions stay above, and choose among partial results. */
  private String byArm(Expr.Case choice, ExprWriter writer, Function<Expr, String> part) {
    StringBuilder sql = new StringBuilder("CASE");
    if (choice.operand() != null) {

      sql.append(' ').append(writer.write(choice.operand()));
    }
    for (Expr.Case.When arm : choice.arms()) {
      // Whether a test can tell equal keys apart hangs on both of its sides.
      above.add(
          choice.operand() == null
              ? arm.condition()
              : new Expr.Compare(
                  Comparison.EQUAL, choice.operand(), arm.condition(), choice.span()));
      sql.append(" WHEN ")
          .append(writer.write(arm.condition()))
          .append(" THEN ")
          .append(part.apply(arm.result()));
    }
    return sql
        + (choice.otherwise() == null ? "" : " ELSE " + part.apply(choice.otherwise()))
        + " END";
  }
}
