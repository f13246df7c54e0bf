package dev.sqlwright.rewrite.rules.common;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.catalog.Layout;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.expression.Literals;
import dev.sqlwright.facts.pushdown.OneRowInputs;
import dev.sqlwright.facts.relation.Origins;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.ExprWriter;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.SqlWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads and writes bounds: comparisons with a value that is the same for every row. */
public final class Bounds {
  private static final long DAY = 86_400;

  /** The long numbers of ordinary dates: a leading 20240301, with its time, and a fraction. */
  private static final Pattern LONG_FIELDS =
      Pattern.compile("^\\s*(\\d{8}|\\d{12,})(?![\\d/.-])|(?<=:\\d\\d)\\.\\d+");

  /** A date BC, a Julian day, or a number that may be a year after 9999. */
  private static final Pattern FAR_YEAR =
      Pattern.compile("(?i)\\d{5}|BC\\b|\\b(J|JD|JULIAN)\\s*\\d");

  /** {@code tested} compared with {@code value}. */
  public record Bound(Expr tested, Comparison operator, Expr value) {
    public boolean limitsBelow() {
      return operator.isStrict() && !operator.holds(-1);
    }

    public boolean limitsAbove() {
      return operator.isStrict() && !operator.holds(1);
    }
  }

  private Bounds() {}

  /** What the term says of an expression of columns; none if it is no comparison or BETWEEN. */
  public static List<Bound> of(Expr term) {
    List<Expr> parts = Exprs.children(term);
    List<Bound> bounds = new ArrayList<>();
    if (term instanceof Expr.Compare compare) {
      bounds.add(new Bound(compare.left(), compare.operator(), compare.right()));
      bounds.add(new Bound(compare.right(), compare.operator().mirrored(), compare.left()));
    } else if (term instanceof Expr.Between between && !between.negated()) {
      bounds.add(new Bound(parts.get(0), Comparison.GREATER_OR_EQUAL, between.low()));
      bounds.add(new Bound(parts.get(0), Comparison.LESS_OR_EQUAL, between.high()));
    }
    bounds.removeIf(
        bound ->
            Exprs.columns(bound.tested()).isEmpty() || !Exprs.columns(bound.value()).isEmpty());
    return bounds;
  }

  /** Whether blocks or partitions of its table can be skipped by a bound on the column. */
  public static boolean prunes(Column column, Facts facts) {
    Origins.Origin origin = facts.origins().of(column);
    if (origin == null) {
      return false;
    }
    Layout layout = origin.scan().table().layout();
    return Stream.concat(layout.sortKeys().stream(), layout.partitionColumns().stream())
        .anyMatch(origin.column().name()::equalsIgnoreCase);
  }

  /** Whether a term on the bare column already limits it on that side. */
  public static boolean isBounded(
      List<BlockShape.Term> terms, Column column, Predicate<Bound> side) {
    return terms.stream()
        .flatMap(term -> of(term.expr()).stream())
        .anyMatch(bound -> Exprs.asColumn(bound.tested()) == column && side.test(bound));
  }

  /**
   * A date some seconds after {@code value}. A bare string takes the type that it had beside {@code
   * neighbour}: beside a DATE it has no time of day.
   */
  public static String shifted(
      Expr value, SqlType neighbour, long seconds, ExprWriter writer, SqlWriter sql) {
    boolean typed = value.type().isDateOrTimestamp();
    if (!typed && !(value instanceof Expr.Parameter) && Literals.text(value) == null) {
      throw new Refusal("the type of its bound is not known");
    }
    String date = typed ? writer.operand(value) : sql.cast(writer.write(value), neighbour);
    if (seconds == 0) {
      return date;
    } else if (spellsFarDate(OneRowInputs.inline(value))) {
      throw new Refusal("a wider bound could leave the range of dates");
    }
    long size = Math.abs(seconds);
    boolean days = size % DAY == 0;
    String amount =
        days && (typed ? value.type() : neighbour).kind() == SqlType.Kind.DATE
            ? Long.toString(size / DAY)
            : "INTERVAL '"
                + (days
                    ? size / DAY + " days"
                    : size % 3600 == 0 ? size / 3600 + " hours" : size + " seconds")
                + "'";
    return date + (seconds < 0 ? " - " : " + ") + amount;
  }

  private static boolean spellsFarDate(Expr value) {
    String text = Literals.text(value);
    return text != null
        ? FAR_YEAR.matcher(LONG_FIELDS.matcher(text).replaceAll("")).find()
        : value.type().kind() != SqlType.Kind.INTERVAL
            && Exprs.children(value).stream().anyMatch(Bounds::spellsFarDate);
  }

  /** Adds terms on one input: to its ON if it is outer, else to WHERE. */
  public static Patch add(
      BlockShape shape, Block.Input input, Collection<String> terms, SqlWriter sql) {
    BlockEdit edit = sql.edit(shape);
    for (String term : terms) {
      if (shape.isOuter(input) && shape.block().kind() != Block.Kind.MERGE) {
        edit.addJoinTerm(input, term, Set.of());
      } else {
        edit.addFilter(term);
      }
    }
    return edit.patch();
  }

  /** Whether a term may be added for the input. The rows of a MERGE's source all count. */
  public static boolean takesTerms(BlockShape shape, Block.Input input) {
    return shape.block().kind() != Block.Kind.MERGE || input == shape.block().inputs().get(0);
  }
}
