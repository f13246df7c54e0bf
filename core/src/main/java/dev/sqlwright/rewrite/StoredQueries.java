package dev.sqlwright.rewrite;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SelectList;
import dev.sqlwright.bound.TableReference;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.bound.Write;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.sql.Redirects;
import dev.sqlwright.sql.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a view or a procedure asks of a rewritten query, apart from the same rows. */
final class StoredQueries {
  private StoredQueries() {}

  /**
   * @param variables those of the procedure around the statement, in lower case
   */
  static void check(Facts old, Facts facts, Set<String> variables) {
    BoundStatement statement = old.statement();
    boolean view =
        statement.writes().stream().anyMatch(write -> write.kind() == Write.Kind.CREATE_VIEW);
    boolean materialized = view && statement.readsRows();
    if (!old.dialect().has(Capability.DISTRIBUTION_KEYS)) {
      if (view && !materialized && mayTakeWrites(statement) && !mayTakeWrites(facts.statement())) {
        throw new Refusal("the view would no longer take INSERT, UPDATE and DELETE");
      }
    } else if (materialized
        && old.relations().stream().noneMatch(StoredQueries::needsFullRefresh)) {
      throw new Refusal("Redshift may refresh this view incrementally, and a new form in full");
    } else if (!variables.isEmpty()) {
      // Redshift puts the variable's value wherever its name stands alone, even after AS.
      Set<String> captured = bareNames(facts.statement());
      captured.retainAll(variables);
      captured.removeAll(bareNames(statement));
      if (!captured.isEmpty()) {
        throw new Refusal("it would use a variable's name: " + String.join(", ", captured));
      }
    }
    if (!variables.isEmpty()
        && !spelledLikeVariables(old, variables)
            .containsAll(spelledLikeVariables(facts, variables))) {
      throw new Refusal("it would put a variable where a column has the same name");
    }
  }

  /** The column references of its own text that could mean a variable, or a field of one. */
  private static Set<String> spelledLikeVariables(Facts facts, Set<String> variables) {
    List<Definition> views = views(facts.statement());
    return facts.relations().stream()
        .flatMap(relation -> Exprs.all(Expr.ColumnRef.class, Trees.expressions(relation)).stream())
        .map(Expr::span)
        .filter(span -> views.stream().noneMatch(view -> view.span().contains(span)))
        .map(span -> span.text().replace("\"", "").toLowerCase(Locale.ROOT))
        .filter(name -> variables.contains(name.split("\\.", 2)[0].strip()))
        .collect(Collectors.toSet());
  }

  private static List<Definition> views(BoundStatement statement) {
    return statement.definitions().stream()
        .filter(definition -> definition.view() != null)
        .toList();
  }

  /** PostgreSQL writes through a view that has no WITH, and only filters one table or view. */
  private static boolean mayTakeWrites(BoundStatement view) {
    Query query = view.query();
    for (Block block : view.blocks()) {
      if (query != null && block.root() == query.root()) {
        return block.withClauses().isEmpty()
            && block.inputs().size() == 1
            && Redirects.referenceOf(block.inputs().get(0).relation()) != null
            && block.aggregate() == null
            && block.window() == null
            && block.distinct() == null
            && block.limit() == null;
      }
    }
    return false;
  }

  /** Those of Amazon's limits on incremental refresh that leave no doubt. */
  private static boolean needsFullRefresh(Relation relation) {
    if (!Exprs.subqueries(Trees.expressions(relation)).isEmpty()) {
      return true;
    } else if (relation instanceof Relation.Join join) {
      return join.kind() != Relation.Join.Kind.INNER;
    } else if (relation instanceof Relation.Aggregate aggregate) {
      return aggregate.calls().stream().anyMatch(Relation.Aggregate.Call::distinct);
    }
    return relation instanceof Relation.Window
        || (relation instanceof Relation.SetOperation operation && !operation.all());
  }

  /** The aliases, column lists and unqualified tables of its own text, in lower case. */
  private static Set<String> bareNames(BoundStatement statement) {
    List<Definition> views = views(statement);
    List<String> names = new ArrayList<>();
    for (Block block : statement.blocks()) {
      if (views.stream().noneMatch(view -> view.span().contains(block.span()))) {
        block.inputs().stream().flatMap(StoredQueries::bareNames).forEach(names::add);
        Relation.Project project = block.project();
        (project == null ? SelectList.IMPLICIT : project.list())
            .items().stream()
                .filter(SelectList.Item::aliased)
                .forEach(item -> item.columns().forEach(column -> names.add(column.name())));
      }
    }
    Set<String> lower = new TreeSet<>();
    names.forEach(name -> lower.add(name.toLowerCase(Locale.ROOT)));
    return lower;
  }

  private static Stream<String> bareNames(Block.Input input) {
    TableReference table = Redirects.referenceOf(input.relation());
    List<String> names = new ArrayList<>(input.columnAliases());
    if (table != null && table.written().parts().size() == 1) {
      names.add(table.written().table());
    }
    String alias = table == null ? input.name() : table.alias();
    return Stream.concat(names.stream(), Stream.ofNullable(alias));
  }
}
