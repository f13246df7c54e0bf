package dev.sqlwright.facts.relation;

import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.dialect.FunctionTraits.Property;
import dev.sqlwright.facts.Facts;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The columns whose values the statement's result or writes depend on. */
public final class RequiredColumns {
  private final Origins origins;
  private final Set<Column> required = new HashSet<>();
  private final Set<Relation> evaluated = Trees.identitySet();

  /** A fresh analysis, which {@link #require} and {@link #evaluate} can extend. */
  public RequiredColumns(Facts facts) {
    origins = facts.origins();
    BoundStatement statement = facts.statement();
    for (Relation root : statement.roots()) {
      evaluate(root);
    }
    if (statement.query() != null) {
      requireAll(statement.query().columns());
    }
    for (Expr expr : statement.writtenExpressions()) {
      require(expr);
    }
  }

  public boolean isRequired(Column column) {
    return required.contains(column);
  }

  /** False for what stands in an unused CTE, or in a subquery whose value nothing reads. */
  public boolean isEvaluated(Relation relation) {
    return evaluated.contains(relation);
  }

  /** In the table's order. A rest column among them means all the columns that are not known. */
  public Set<Column> of(Relation.Scan scan) {
    Set<Column> columns = new LinkedHashSet<>();
    for (Column column : scan.columns()) {
      if (required.contains(column)) {
        columns.add(column);
      }
    }
    return columns;
  }

  public void requireAll(List<Column> columns) {
    for (Column column : columns) {
      require(column);
    }
  }

  public void require(Column column) {
    if (required.add(column)) {
      for (Expr input : origins.inputs(column)) {
        require(input);
      }
    }
  }

  public void require(Expr expr) {
    if (expr instanceof Expr.ColumnRef ref) {
      require(ref.column());
    } else if (expr instanceof Expr.Unresolved unresolved) {
      requireAll(unresolved.candidates());
    } else if (expr instanceof Expr.Subquery subquery) {
      evaluate(subquery.query().root());
      if (subquery.kind() != Expr.Subquery.Kind.EXISTS) {
        requireAll(subquery.query().columns());
      }
    }
    for (Expr child : Exprs.children(expr)) {
      require(child);
    }
  }

  /** Requires whatever decides which rows the relation has. */
  public void evaluate(Relation relation) {
    if (!evaluated.add(relation)) {
      return;
    }
    requireEffects(relation);
    if (relation instanceof Relation.Use use) {
      evaluate(use.definition().body().root());
      if (use.definition().recursive()) {
        requireAll(use.definition().body().columns());
      }
    } else if (relation instanceof Relation.Aggregate aggregate) {
      for (Relation.Computed key : aggregate.keys()) {
        require(key.column());
      }
    } else if (relation instanceof Relation.SetOperation operation) {
      if (operation.operator() != Relation.SetOperation.Operator.UNION || !operation.all()) {
        requireAll(operation.columns());
      }
    } else if (relation instanceof Relation.Project project) {
      for (Relation.Computed output : project.outputs()) {
        if (!project.keepsRows() && Exprs.any(output.value(), RequiredColumns::mayReturnSet)) {
          require(output.column());
        }
      }
    } else if (!(relation instanceof Relation.Window || relation instanceof Relation.Values)) {
      for (Expr expr : Trees.expressions(relation)) {
        require(expr);
      }
    }
    if (relation instanceof Relation.Distinct distinct && distinct.on().isEmpty()) {
      requireAll(distinct.columns());
    } else if (relation instanceof Relation.Reshape reshape
        && reshape.operation() == Relation.Reshape.Operation.PIVOT) {
      requireAll(reshape.kept());
    }
    for (Relation input : relation.inputs()) {
      evaluate(input);
    }
  }

  /** PostgreSQL runs the SETVAL in {@code SELECT COUNT(*) FROM (SELECT SETVAL(...) ...)}. */
  private void requireEffects(Relation relation) {
    if (relation instanceof Relation.Project project) {
      for (Relation.Computed output : project.outputs()) {
        if (Exprs.any(output.value(), RequiredColumns::changesState)) {
          require(output.column());
        }
      }
    } else if (relation instanceof Relation.Aggregate || relation instanceof Relation.Window) {
      for (Expr expr : Trees.expressions(relation)) {
        if (Exprs.any(expr, RequiredColumns::changesState)) {
          require(expr);
        }
      }
    }
  }

  private static boolean changesState(Expr node) {
    if (node instanceof Expr.Subquery subquery) {
      return Trees.beneath(subquery.query().root()).stream()
          .flatMap(inside -> Exprs.all(Expr.Call.class, Trees.expressions(inside)).stream())
          .anyMatch(RequiredColumns::changesState);
    }
    return node instanceof Expr.Call call && call.has(Property.CHANGES_STATE);
  }

  private static boolean mayReturnSet(Expr expr) {
    return expr instanceof Expr.Call call && call.traits().mayReturnSet();
  }
}
