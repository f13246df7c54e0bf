package dev.sqlwright.rewrite.views;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Write;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.dialect.FunctionTraits;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.condition.Equalities;
import dev.sqlwright.facts.condition.NullRejection;
import dev.sqlwright.facts.expression.Failures;
import dev.sqlwright.facts.expression.NormalForm;
import dev.sqlwright.facts.expression.SessionTimeZone;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.rewrite.rules.aggregate.PartialAggregates;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the rows of a materialized view hold, in terms of its own tables. Columns that its joins
 * make interchangeable count as one.
 */
public final class MaterializedView {
  /**
   * A column of the view, and the expression over its tables that fills it.
   *
   * @param stored its type, where that of {@code value} may be an equal column's
   */
  record Output(String name, Expr value, SqlType stored) {}

  private record Measure(PartialAggregates.Kind function, @Nullable NormalForm argument) {}

  private final Table table;
  private final Facts facts;
  private final BlockShape shape;
  private final Equalities equalities;
  private final List<String> columnNames;
  private final Map<NormalForm, Output> keys = new LinkedHashMap<>();
  private final Map<Measure, Output> measures = new HashMap<>();
  private final Map<NormalForm, Output> results = new HashMap<>();
  private final Set<String> zonedColumns = new HashSet<>();

  private MaterializedView(Table table, Facts facts, BlockShape shape, List<String> columnNames) {
    this.table = table;
    this.facts = facts;
    this.shape = shape;
    this.columnNames = columnNames;
    equalities = new Equalities(BlockValues.filters(shape));
    List<Relation.Computed> outputs = Objects.requireNonNull(shape.block().project()).outputs();
    for (int i = 0; i < columnNames.size(); i++) {
      add(columnNames.get(i), outputs.get(i).value());
    }
  }

  /**
   * Reads the statement that makes a view. Null unless it is one SELECT that joins, filters and
   * groups stored tables, in a way that does not hang on the day of its refresh.
   */
  public static @Nullable MaterializedView of(Facts creation) {
    BoundStatement statement = creation.statement();
    Query query = statement.query();
    BlockShape shape = query == null ? null : creation.blocks().shape(query);
    if (shape == null
        || !statement.unresolved().isEmpty()
        || !statement.unbound().isEmpty()
        || statement.writes().size() != 1
        || !isPlain(shape)) {
      return null;
    }
    Write write = statement.writes().get(0);
    List<String> names = write.columns().stream().map(Write.Assignment::name).toList();
    return query != null && names.size() == query.columns().size()
        ? new MaterializedView(write.target(), creation, shape, names)
        : null;
  }

  private static boolean isPlain(BlockShape shape) {
    Block block = shape.block();
    Relation.Aggregate aggregate = block.aggregate();
    Relation.Distinct distinct = block.distinct();
    Relation.Filter having = block.filter(Relation.Filter.Clause.HAVING);
    return !shape.inputs().isEmpty()
        && shape.inputs().stream().allMatch(input -> tableOf(input) != null)
        && shape.terms().stream().allMatch(term -> isTimeless(term.expr()))
        && (having == null || isTimeless(BlockValues.inline(having.condition(), block)))
        && Objects.requireNonNull(block.project()).keepsRows()
        && block.limit() == null
        && block.filter(Relation.Filter.Clause.QUALIFY) == null
        && (aggregate == null || aggregate.sets().isEmpty())
        && (distinct == null || (aggregate == null && distinct.on().isEmpty()));
  }

  /** The table that the input reads, if every reader gets all its rows. */
  public static @Nullable Table tableOf(Block.Input input) {
    return input.relation() instanceof Relation.Scan scan
            && scan.inCatalog()
            && scan.reference().plain()
            && scan.table().view() == null
            && !scan.table().hasPolicy()
        ? scan.table()
        : null;
  }

  /** Whether the value that a refresh stored is the one that a query would compute. */
  public static boolean isTimeless(Expr written) {
    Expr expr = Objects.requireNonNullElse(NormalForm.asList(written), written);
    boolean moves =
        expr instanceof Expr.Subquery
            || expr instanceof Expr.Parameter
            || printsInSessionStyle(expr)
            || (expr instanceof Expr.Literal literal && literal.isClockWord())
            || (expr instanceof Expr.Call call
                && call.traits().volatility() != FunctionTraits.Volatility.IMMUTABLE);
    return !moves && Exprs.children(expr).stream().allMatch(MaterializedView::isTimeless);
  }

  /** DateStyle, IntervalStyle, extra_float_digits and bytea_output decide such a text. */
  private static boolean printsInSessionStyle(Expr node) {
    boolean prints = node instanceof Expr.Call call ? mayPrint(call) : node instanceof Expr.Cast;
    return prints
        && mayHoldText(node.type())
        && Exprs.children(node).stream()
            .anyMatch(operand -> hasSessionStyle(operand) && !handsOn(node, operand));
  }

  private static boolean mayPrint(Expr.Call call) {
    return !call.is(Builtin.TO_CHAR)
        && (call.type().isText()
            || !(call.isArithmetic()
                || call.is(Builtin.MIN, Builtin.MAX)
                || NullRejection.isCoalesce(call)));
  }

  private static boolean handsOn(Expr node, Expr operand) {
    return node.type().kind() != SqlType.Kind.UNKNOWN && node.type().equals(operand.type());
  }

  private static boolean mayHoldText(SqlType type) {
    return switch (type.kind()) {
      case CHAR, VARCHAR, DOCUMENT, UNKNOWN -> true;
      case OTHER -> !type.isUuid();
      default -> type.fields().stream().anyMatch(field -> mayHoldText(field.type()));
    };
  }

  private static boolean hasSessionStyle(Expr value) {
    return value.type().kind() == SqlType.Kind.UNKNOWN
        ? Exprs.children(value).stream().anyMatch(MaterializedView::hasSessionStyle)
        : hasSessionStyle(value.type());
  }

  private static boolean hasSessionStyle(SqlType type) {
    return switch (type.kind()) {
      case DATE, TIMESTAMP, TIMESTAMPTZ, INTERVAL, REAL, DOUBLE, BINARY -> true;
      // A domain, a range or a row may hold any of those.
      case OTHER -> !type.isUuid();
      default -> type.fields().stream().anyMatch(field -> hasSessionStyle(field.type()));
    };
  }

  private void add(String name, Expr written) {
    Block block = shape.block();
    Expr value = canonical(BlockValues.inline(written, block));
    Relation.Aggregate.Call call = BlockValues.callOf(written, block);
    if (SessionTimeZone.affects(value)) {
      zonedColumns.add(name);
    }
    if (!isTimeless(value)) {
      return;
    } else if (call != null) {
      results.putIfAbsent(NormalForm.of(value), new Output(name, value, written.type()));
      addMeasure(name, call);
    } else if (!Exprs.columns(value).isEmpty()
        && shape.readsOnly(value, shape.inputs())
        && !Exprs.any(value, BlockValues::isAggregate)
        && (written instanceof Expr.ColumnRef || isComputedFromKeys(written))) {
      keys.putIfAbsent(NormalForm.of(value), new Output(name, value, written.type()));
    }
  }

  /** Of a group of 'a' and 'a ', the view holds the LENGTH of only one. */
  private boolean isComputedFromKeys(Expr output) {
    return shape.block().aggregate() == null || facts.interchangeable().cannotTellApart(output);
  }

  private void addMeasure(String name, Relation.Aggregate.Call call) {
    PartialAggregates.Kind function =
        switch (call.builtin()) {
          case SUM -> PartialAggregates.Kind.SUM;
          case COUNT -> PartialAggregates.Kind.COUNT;
          case MIN -> PartialAggregates.Kind.MIN;
          case MAX -> PartialAggregates.Kind.MAX;
          default -> null;
        };
    if (function == null
        || call.distinct()
        || call.arguments().size() > 1
        || !call.order().isEmpty()) {
      return;
    }
    Expr argument = PartialAggregates.value(call);
    Output output =
        new Output(name, new Expr.ColumnRef(call.column(), call.span()), call.column().type());
    measures.putIfAbsent(measure(function, argument == null ? null : canonical(argument)), output);
    if (function == PartialAggregates.Kind.COUNT && argument != null && isNeverNull(argument)) {
      measures.putIfAbsent(measure(function, null), output);
    }
  }

  private boolean isNeverNull(Expr value) {
    return facts.nullability().of(shape.block().rows(), value) == Nullability.NOT_NULL;
  }

  private static Measure measure(PartialAggregates.Kind function, @Nullable Expr argument) {
    boolean totals =
        function == PartialAggregates.Kind.SUM || function == PartialAggregates.Kind.COUNT;
    return new Measure(
        function,
        argument == null
            ? null
            : NormalForm.of(totals ? NormalForm.unwidened(Failures.widen(argument)) : argument));
  }

  public Table table() {
    return table;
  }

  Facts facts() {
    return facts;
  }

  BlockShape shape() {
    return shape;
  }

  List<String> columnNames() {
    return columnNames;
  }

  /** The tables that it reads. */
  public List<Table> tables() {
    return shape.inputs().stream().map(input -> Objects.requireNonNull(tableOf(input))).toList();
  }

  /**
   * Whether the time zone of the session that refreshed it decided which rows passed its filters.
   */
  boolean hasZonedFilter() {
    Block block = shape.block();
    Relation.Filter having = block.filter(Relation.Filter.Clause.HAVING);
    return shape.terms().stream().map(BlockShape.Term::expr).anyMatch(SessionTimeZone::affects)
        || (having != null
            && SessionTimeZone.affects(BlockValues.inline(having.condition(), block)));
  }

  /** Its columns whose values that time zone decided. */
  Set<String> zonedColumns() {
    return zonedColumns;
  }

  /** Whether one of its rows may stand for several of its tables. */
  boolean isGrouped() {
    return shape.block().aggregate() != null || shape.block().distinct() != null;
  }

  /** What it groups by; nothing for one row of totals. */
  List<Expr> grouping() {
    Block block = shape.block();
    return (block.aggregate() != null
            ? block.aggregate().keys()
            : Objects.requireNonNull(block.project()).outputs())
        .stream().map(key -> canonical(BlockValues.inline(key.value(), block))).toList();
  }

  /** Whether its joins and filters make the two columns equal. */
  boolean equates(Column one, Column other) {
    return one != other && equalities.provedEqual(one).contains(other);
  }

  /** The one that stands for all columns that are interchangeable with this. */
  Column canonical(Column column) {
    return equalities.provedEqual(column).stream()
        .filter(equal -> facts.interchangeable().whenEqual(equal.type(), column.type()))
        .findFirst()
        .orElse(column);
  }

  Expr canonical(Expr expr) {
    // A TEXT and a VARCHAR that equal each other need not both equal a CHAR.
    boolean pads = Exprs.any(expr, part -> part.type().kind() == SqlType.Kind.CHAR);
    return Exprs.withColumns(
        expr,
        column ->
            pads && column.type().kind() == SqlType.Kind.VARCHAR ? column : canonical(column));
  }

  /** The columns whose value holds for each row that a row of the view stands for. */
  Collection<Output> keys() {
    return keys.values();
  }

  @Nullable Output key(Expr canonical) {
    return keys.get(NormalForm.of(canonical));
  }

  /** The column that holds this partial result; a null argument counts rows. */
  @Nullable Output partial(PartialAggregates.Kind function, @Nullable Expr canonical) {
    return measures.get(measure(function, canonical));
  }

  /** The column that holds this aggregate, of any kind, for the view's own groups. */
  @Nullable Output result(Expr canonical) {
    return results.get(NormalForm.of(canonical));
  }
}
