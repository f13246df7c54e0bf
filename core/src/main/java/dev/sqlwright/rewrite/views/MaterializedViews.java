package dev.sqlwright.rewrite.views;

import dev.sqlwright.bind.BindOptions;
import dev.sqlwright.bind.Binder;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Write;
import dev.sqlwright.catalog.Catalog;
import dev.sqlwright.catalog.Statistics;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.View;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.estimate.Pricer;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.block.BlockShape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The materialized views that a statement may read in place of their tables. */
public record MaterializedViews(List<MaterializedView> all) {
  public static final MaterializedViews NONE = new MaterializedViews(List.of());

  /** Without statistics, a view is taken to have been made because it is this much smaller. */
  private static final double UNSIZED_REDUCTION = 100;

  /** Of objects on which no view that the rule reads can depend. */
  private static final Set<String> HARMLESS_DROPS =
      Set.of("DROP INDEX", "DROP PROCEDURE", "DROP SEQUENCE", "DROP STATISTICS", "DROP TRIGGER");

  /** Those of the catalog that the rule can read. */
  public static MaterializedViews of(Catalog catalog, Dialect dialect) {
    Binder session = new Binder(dialect, catalog, BindOptions.NO_EXPANSION);
    List<MaterializedView> views = new ArrayList<>();
    for (Table table : catalog.tables()) {
      View view = table.view();
      if (view == null
          || !view.materialized()
          || view.isMasked()
          || table.hasPolicy()
          || view.sources().values().stream().anyMatch(source -> !source.formerNames().isEmpty())) {
        continue;
      }
      for (BoundStatement creation : session.view(table).statements()) {
        MaterializedView read = MaterializedView.of(new Facts(creation, dialect));
        if (read != null) {
          views.add(read);
        }
      }
    }
    // Among many steps that gain, the search takes the first few.
    views.sort(
        Comparator.comparingLong(
                (MaterializedView view) ->
                    Objects.requireNonNullElse(view.table().statistics().rows(), Long.MAX_VALUE))
            .thenComparingInt(view -> view.keys().size()));
    return new MaterializedViews(views);
  }

  public MaterializedViews and(MaterializedViews more) {
    return new MaterializedViews(Stream.concat(all.stream(), more.all.stream()).toList());
  }

  /** Without those that the statement drops, hides or leaves stale. */
  public MaterializedViews after(BoundStatement statement) {
    List<Table> changed = new ArrayList<>(statement.altered());
    Set<String> named = new HashSet<>();
    changed.forEach(table -> named.add(table.name().lowerTable()));
    for (Write write : statement.writes()) {
      boolean isView = write.target().view() != null;
      if (isView && changesRows(write)) {
        // A write to a plain view goes to its tables, or wherever its triggers send it.
        return NONE;
      } else if (changesRows(write)
          || (write.kind() == Write.Kind.DROP && !write.temporary() && !isView)) {
        changed.add(write.target());
      }
      named.add(write.target().name().lowerTable());
    }
    if (statement.kind() == BoundStatement.Kind.HIDDEN || mayRemoveAnyView(statement)) {
      return NONE;
    }
    // The bound statement does not name the setting, which may be the time zone.
    boolean changesSetting = Set.of("SET", "RESET", "DISCARD").contains(statement.verb());
    return new MaterializedViews(
        all.stream()
            .filter(
                view ->
                    !changesSetting || (!view.hasZonedFilter() && view.zonedColumns().isEmpty()))
            .filter(view -> changed.stream().noneMatch(table -> mayShareRows(view, table)))
            .filter(
                view ->
                    Stream.concat(Stream.of(view.table()), view.tables().stream())
                        .noneMatch(table -> named.contains(table.name().lowerTable())))
            .toList());
  }

  /** Without those whose name has no schema, once the session has another search path. */
  public MaterializedViews visibleIn(Binder session) {
    return new MaterializedViews(
        all.stream()
            .filter(
                view ->
                    view.table().name().schema() != null
                        || session.hasPathOf(Objects.requireNonNull(view.table().view())))
            .toList());
  }

  private static boolean changesRows(Write write) {
    return switch (write.kind()) {
      case INSERT, OVERWRITE, UPDATE, DELETE, MERGE, MERGE_INSERT, LOAD, TRUNCATE -> true;
      case CREATE_TABLE, CREATE_VIEW, RENAME, DROP -> false;
    };
  }

  /** A view goes with its schema or its owner, and with a type or a function that it uses. */
  private static boolean mayRemoveAnyView(BoundStatement statement) {
    String verb = statement.verb();
    return verb.equals("ALTER SCHEMA")
        || (statement.writes().isEmpty()
            && verb.startsWith("DROP")
            && !HARMLESS_DROPS.contains(verb));
  }

  private static boolean mayShareRows(MaterializedView view, Table written) {
    return view.tables().stream()
        .anyMatch(
            read ->
                mayBePartition(written, read)
                    || mayBePartition(read, written)
                    || mayBeRelatedByInheritance(read, written));
  }

  /** One need not descend from the other: two parents share the rows of a child of both. */
  private static boolean mayBeRelatedByInheritance(Table read, Table written) {
    return read.usesInheritance() && (written.usesInheritance() || !written.columnsComplete());
  }

  /** The catalog does not list a table's partitions, but they have no columns of their own. */
  private static boolean mayBePartition(Table part, Table whole) {
    return !whole.layout().partitionColumns().isEmpty()
        && part.columns().stream().allMatch(column -> whole.column(column.name()) != null);
  }

  /** Whether some view reads a table of the block. */
  boolean readTableOf(BlockShape shape) {
    return all.stream()
        .flatMap(view -> view.tables().stream())
        .anyMatch(
            table -> shape.inputs().stream().anyMatch(input -> ViewMatch.reads(input, table)));
  }

  /** The pricer, with an estimate for each view whose size the catalog lacks. */
  public Pricer sizedIn(Pricer pricer) {
    Pricer sized = pricer;
    for (MaterializedView view : all) {
      Statistics known = view.table().statistics();
      if (known.rows() == null && known.sizeMb() == null) {
        sized = sized.price(new Facts(build(view, pricer), view.facts().dialect())).next();
      }
    }
    return sized;
  }

  private static BoundStatement build(MaterializedView view, Pricer pricer) {
    BoundStatement stated = view.facts().statement();
    Write write = stated.writes().get(0);
    Relation rows = Objects.requireNonNull(write.rows());
    if (view.isGrouped()
        && view.tables().stream()
            .flatMap(table -> table.columns().stream())
            .allMatch(column -> column.distinctValues() == null)) {
      double most =
          pricer.price(view.facts()).rows(view.shape().block().rows()) / UNSIZED_REDUCTION;
      rows =
          new Relation.Limit(
              rows, Exprs.number((int) Math.max(1, most)), null, false, false, rows.span());
    }
    return new BoundStatement(
        stated.kind(),
        "CREATE TABLE AS",
        stated.span(),
        stated.query(),
        List.of(
            new Write(
                Write.Kind.CREATE_TABLE,
                write.target(),
                false,
                write.columns(),
                rows,
                null,
                List.of(),
                write.span())),
        stated.definitions(),
        stated.blocks(),
        stated.unbound(),
        stated.faults(),
        stated.columnCount(),
        null,
        List.of(),
        List.of());
  }
}
