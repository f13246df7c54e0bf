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
    List<Table> changed =
        statement.writes().stream()
            .filter(MaterializedViews::changesRows)
            .map(Write::target)
            .toList();
    // A write to a plain view goes to its tables, or wherever its triggers send it.
    if (statement.kind() == BoundStatement.Kind.HIDDEN
        || changed.stream().anyMatch(table -> table.view() != null)) {
      return NONE;
    }
    // The bound statement does not name the setting, which may be the time zone.
    boolean changesSetting = Set.of("SET", "RESET").contains(statement.verb());
    Set<String> written = new HashSet<>();
    for (Write write : statement.writes()) {
      written.add(write.target().name().lowerTable());
      if (write.kind() == Write.Kind.RENAME && write.rows() instanceof Relation.Scan old) {
        written.add(old.table().name().lowerTable());
      }
    }
    statement.renamedColumns().forEach(renamed -> written.add(renamed.table().name().lowerTable()));
    return new MaterializedViews(
        all.stream()
            .filter(
                view ->
                    !changesSetting || (!view.hasZonedFilter() && view.zonedColumns().isEmpty()))
            .filter(view -> changed.stream().noneMatch(table -> mayShareRows(view, table)))
            .filter(
                view ->
                    view.tables().stream().noneMatch(table -> mayRemovePartition(statement, table)))
            .filter(
                view ->
                    Stream.concat(Stream.of(view.table()), view.tables().stream())
                        .noneMatch(table -> written.contains(table.name().lowerTable())))
            .toList());
  }

  private static boolean changesRows(Write write) {
    return switch (write.kind()) {
      case INSERT, OVERWRITE, UPDATE, DELETE, MERGE, MERGE_INSERT, LOAD, TRUNCATE -> true;
      case CREATE_TABLE, CREATE_VIEW, RENAME, DROP -> false;
    };
  }

  private static boolean mayShareRows(MaterializedView view, Table written) {
    return view.tables().stream()
        .anyMatch(read -> mayBePartition(written, read) || mayBePartition(read, written));
  }

  /** The bound statement does not say what an ALTER TABLE does, which may be a DETACH PARTITION. */
  private static boolean mayRemovePartition(BoundStatement statement, Table whole) {
    return (statement.verb().equals("ALTER TABLE") && !whole.layout().partitionColumns().isEmpty())
        || statement.writes().stream()
            .anyMatch(
                write ->
                    write.kind() == Write.Kind.DROP
                        && !write.temporary()
                        && write.target().view() == null
                        && mayBePartition(write.target(), whole));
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
        List.of());
  }
}
