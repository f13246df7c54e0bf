package dev.sqlwright.bind.query;

import dev.sqlwright.bind.Context;
import dev.sqlwright.bind.expression.Types;
import dev.sqlwright.bind.scope.Field;
import dev.sqlwright.bind.scope.RangeVariable;
import dev.sqlwright.bind.scope.RestColumnResolver;
import dev.sqlwright.bind.scope.Scope;
import dev.sqlwright.bound.BindFault;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Relation.SetOperation.Merged;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.syntax.tree.Query.SetOperation;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Binds UNION, INTERSECT and EXCEPT, matching the columns of their branches. */
final class SetOperationBinder {
  /** A branch, with the positions that no star hides. */
  private record Branch(Query query, RangeVariable names, int leading, int trailing) {}

  private final Context context;
  private final List<Branch> branches = new ArrayList<>();
  private final List<Merged> outputs = new ArrayList<>();

  private SetOperationBinder(Context context) {
    this.context = context;
  }

  static Query bind(SetOperation node, Scope scope) {
    Context context = scope.context;
    SetOperationBinder binder = new SetOperationBinder(context);
    List<Query> queries = new ArrayList<>(node.branches().size());
    for (dev.sqlwright.syntax.tree.Query branch : node.branches()) {
      Query query = QueryBinder.bind(branch, scope);
      if (queries.isEmpty()) {
        Cte.noteAnchor(node, query, scope);
      }
      queries.add(query);
      List<Column> columns = query.columns();
      binder.branches.add(
          new Branch(
              query,
              new RangeVariable(List.of(), Field.of(columns, context)),
              Positions.leading(columns),
              Positions.trailing(columns, context)));
    }
    List<Column> columns =
        node.byName() == null ? binder.byPosition() : binder.byName(node.byName());
    Relation.SetOperation.Operator operator =
        switch (node.operator()) {
          case UNION -> Relation.SetOperation.Operator.UNION;
          case INTERSECT -> Relation.SetOperation.Operator.INTERSECT;
          case EXCEPT -> Relation.SetOperation.Operator.EXCEPT;
        };
    Span span = context.span(node);
    return new Query(
        new Relation.SetOperation(operator, node.all(), queries, binder.outputs, span),
        columns,
        span);
  }

  private List<Column> byPosition() {
    Branch first = branches.get(0);
    List<Column> names = first.query().columns();
    checkWidths(first);
    List<Column> columns = new ArrayList<>(names.size());
    int rests = 0;
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).isRest()) {
        columns.add(rest(rests++, true));
        continue;
      }
      int fromEnd = names.size() - i;
      boolean assumed = false;
      List<Optional<Column>> sources = new ArrayList<>(branches.size());
      sources.add(Optional.of(names.get(i)));
      for (Branch branch : branches.subList(1, branches.size())) {
        List<Column> own = branch.query().columns();
        if (i < first.leading() && i < branch.leading()) {
          sources.add(Optional.of(own.get(i)));
        } else if (fromEnd <= first.trailing() && fromEnd <= branch.trailing()) {
          sources.add(Optional.of(own.get(own.size() - fromEnd)));
        } else {
          sources.add(named(branch, names.get(i).name()));
          assumed = true;
        }
      }
      columns.add(merge(names.get(i).name(), sources, assumed));
    }
    return columns;
  }

  private void checkWidths(Branch first) {
    int width = first.query().columns().size();
    for (Branch branch : branches) {
      int own = branch.query().columns().size();
      if (first.leading() == width && branch.leading() == own && own != width) {
        context.report(
            BindFault.Kind.COLUMN_COUNT,
            new Diagnostic(
                branch.query().span(),
                "this branch has " + own + " columns, and the first has " + width));
      }
    }
  }

  private List<Column> byName(SetOperation.ByName how) {
    List<Column> columns = new ArrayList<>();
    for (String name : context.labels(how.listed())) {
      columns.add(merge(name, named(name), false));
    }
    if (!columns.isEmpty()) {
      return columns;
    }
    Set<String> seen = new HashSet<>();
    for (Branch branch : branches) {
      for (Column column : branch.query().columns()) {
        if (isKept(column, how.kept()) && seen.add(context.key(column.name()))) {
          columns.add(
              column.isRest() ? rest(0, false) : merge(column.name(), named(column.name()), false));
        }
      }
    }
    return columns;
  }

  /** A branch with a star may have any column. */
  private boolean isKept(Column column, SetOperation.Kept kept) {
    Predicate<Branch> mayHave =
        branch ->
            !branch.names().rests.isEmpty()
                || (!column.isRest() && !branch.names().named(column.name(), context).isEmpty());
    return switch (kept) {
      case ALL -> true;
      case FIRST -> branches.get(0).query().columns().contains(column);
      case COMMON -> branches.stream().allMatch(mayHave);
    };
  }

  /** The output for the n-th rest column of each branch. */
  private Column rest(int n, boolean assumed) {
    List<Optional<Column>> sources = new ArrayList<>(branches.size());
    for (Branch branch : branches) {
      List<Field> rests = branch.names().rests;
      sources.add(n < rests.size() ? Optional.of(rests.get(n).column()) : Optional.empty());
    }
    Column rest =
        context.rest(
            new RestColumnResolver(context.dialect, false, name -> behind(name, sources, assumed)));
    outputs.add(new Merged(rest, sources, assumed));
    return rest;
  }

  private @Nullable Column behind(String name, List<Optional<Column>> rests, boolean assumed) {
    List<Optional<Column>> sources = new ArrayList<>(branches.size());
    for (int i = 0; i < branches.size(); i++) {
      Optional<Column> rest = rests.get(i);
      // A branch may list the column beside its star, as that of a partly known table does.
      boolean listed = i > 0 && !branches.get(i).names().named(name, context).isEmpty();
      Column found = rest.isEmpty() || listed ? null : context.resolver(rest.get()).find(name);
      if (i == 0 && found == null && assumed) {
        return null;
      }
      sources.add(found != null ? Optional.of(found) : named(branches.get(i), name));
    }
    return merge(name, sources, assumed);
  }

  private List<Optional<Column>> named(String name) {
    List<Optional<Column>> sources = new ArrayList<>(branches.size());
    for (Branch branch : branches) {
      sources.add(named(branch, name));
    }
    return sources;
  }

  private Optional<Column> named(Branch branch, String name) {
    List<Field> fields = branch.names().named(name, context);
    if (!fields.isEmpty()) {
      return Optional.of(fields.get(0).column());
    }
    List<Field> rests = branch.names().rests;
    return rests.size() == 1
        ? Optional.ofNullable(context.resolver(rests.get(0).column()).find(name))
        : Optional.empty();
  }

  private Column merge(String name, List<Optional<Column>> sources, boolean assumed) {
    List<Expr> values = new ArrayList<>(sources.size());
    for (Optional<Column> source : sources) {
      if (source.isPresent()) {
        Expr literal = context.literals.get(source.get());
        values.add(literal != null ? literal : new Expr.ColumnRef(source.get(), context.statement));
      }
    }
    Column column =
        context.column(
            name,
            assumed ? SqlType.UNKNOWN : Types.ofBranches(values, context.dialect.typeSystem()));
    outputs.add(new Merged(column, sources, assumed));
    return column;
  }
}
