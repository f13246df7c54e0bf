package dev.sqlwright.rewrite;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.BoundScript;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.NamedTables;
import dev.sqlwright.facts.expression.InLists;
import dev.sqlwright.facts.expression.Interchangeable;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.syntax.tree.CallForm;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Span;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/** Reads a rule's output as we would a user's SQL. What does not hold up is never shown. */
public final class SelfCheck {
  private SelfCheck() {}

  /** Refuses a patch that moves what takes its meaning from its place. */
  static void checkPatch(Facts facts, Patch patch) {
    if (!facts.dialect().has(Capability.DISTRIBUTION_KEYS) && rewritesMixedList(facts, patch)) {
      throw new Refusal("an IN list of unlike types could compare otherwise in another place");
    }
    ParameterCheck.checkPatch(facts, patch);
    FailureCheck.checkPatch(facts, patch);
  }

  /**
   * The facts of the statement at {@code index} of {@code after}, if it can stand for the old one.
   */
  static Facts check(BoundScript before, Facts old, BoundScript after, int index) {
    if (after.errors().size() > before.errors().size()) {
      throw failed(after.errors().get(0).message());
    } else if (after.statements().size() != before.statements().size()) {
      throw failed("it has another number of statements");
    }
    Facts facts = new Facts(after.statements().get(index), old.dialect());
    Set<TableName> allowed = tables(old);
    boolean readsNewView = allowed.addAll(NamedTables.materializedViews(facts));
    checkReads(old, facts, allowed);
    ParameterCheck.checkTypes(old, facts);
    FailureCheck.check(old, facts);
    StoredQueries.check(old, facts, before.variablesOf(old.statement()));
    if (namesColumnAsWholeRow(old, facts)) {
      throw new Refusal("a table's name, which stands for its row, could come to mean a column");
    }
    checkResult(
        old, facts, readsNewView ? SelfCheck::isSameOnceStored : Interchangeable::isSameType);
    return facts;
  }

  /** A column of any enclosing query takes a bare name from a table. */
  private static boolean namesColumnAsWholeRow(Facts old, Facts facts) {
    if (!old.dialect().has(Capability.ROW_VALUES)) {
      return false;
    }
    List<Span> rows = wholeRows(old);
    if (rows.isEmpty()) {
      return false;
    }
    // The fields of a whole row have its span.
    List<Span> stillRows = wholeRows(facts);
    return Exprs.all(Expr.ColumnRef.class, facts.expressions()).stream()
        .map(Expr::span)
        .filter(name -> !stillRows.contains(name))
        .anyMatch(name -> rows.stream().anyMatch(row -> row.text().equals(name.text())));
  }

  private static List<Span> wholeRows(Facts facts) {
    return Exprs.all(Expr.Call.class, facts.expressions()).stream()
        .filter(call -> call.isWholeRow() && call.form() != CallForm.STAR)
        .map(Expr::span)
        .toList();
  }

  private static boolean rewritesMixedList(Facts facts, Patch patch) {
    return facts.relations().stream()
        .flatMap(relation -> Exprs.all(Expr.InList.class, Trees.expressions(relation)).stream())
        .filter(
            list ->
                patch.edits().stream()
                    .anyMatch(
                        edit ->
                            edit.span().contains(list.span()) || list.span().contains(edit.span())))
        .anyMatch(InLists::dependsOnItsPlace);
  }

  /** A view stores a sum in a NUMERIC that declares no scale, and each value keeps its own. */
  private static boolean isSameOnceStored(SqlType computed, SqlType stored) {
    return Interchangeable.isSameType(computed, stored)
        || (computed.kind() == SqlType.Kind.DECIMAL
            && stored.kind() == SqlType.Kind.DECIMAL
            && !stored.hasFixedScale());
  }

  /** Whether a statement that does part of the old one's work reads only what it may. */
  public static void checkReads(Facts old, Facts facts, Set<TableName> allowed) {
    for (Diagnostic unknown : facts.statement().unresolved()) {
      if (old.statement().unresolved().stream()
          .noneMatch(known -> known.message().equals(unknown.message()))) {
        throw failed(unknown.message());
      }
    }
    if (!allowed.containsAll(tables(facts))) {
      throw failed("it reads another table");
    }
    if (old.dialect().has(Capability.DISTRIBUTION_KEYS)) {
      RedshiftLimits.check(old, facts);
    }
  }

  /** Whether a statement takes the old one's parameters, and gives its columns. */
  public static void checkResult(Facts old, Facts facts, BiPredicate<SqlType, SqlType> sameType) {
    if ((unprovedReads(facts) > 0 && unprovedReads(old) == 0)
        || !assumedNames(old).containsAll(assumedNames(facts))) {
      throw failed("it reads a column that is not grouped, or not certain");
    }
    ParameterCheck.checkMarks(old, facts);
    checkColumns(columns(old.statement()), columns(facts.statement()), sameType);
  }

  private static void checkColumns(
      List<Column> expected, List<Column> found, BiPredicate<SqlType, SqlType> sameType) {
    if (expected.stream().anyMatch(Column::isRest) && expected.size() != found.size()) {
      // A stage lists the columns that were found behind a star.
      return;
    } else if (expected.size() != found.size()) {
      throw failed("it has " + found.size() + " columns, not " + expected.size());
    }
    for (int i = 0; i < expected.size(); i++) {
      Column old = expected.get(i);
      Column now = found.get(i);
      if (!old.name().equals(now.name())) {
        throw failed("its column " + old.name() + " became " + now.name());
      } else if (old.type().kind() != SqlType.Kind.UNKNOWN
          // A collation that is not known agrees with none, not even with itself.
          && !old.type().equals(now.type())
          && !sameType.test(old.type(), now.type())) {
        throw failed("its column " + old.name() + " has another type");
      }
    }
  }

  private static List<Column> columns(BoundStatement statement) {
    return statement.query() == null ? List.of() : statement.query().columns();
  }

  public static Set<TableName> tables(Facts facts) {
    Set<TableName> tables = new HashSet<>();
    for (Relation.Scan scan : Trees.only(Relation.Scan.class, facts.relations())) {
      tables.add(scan.table().name());
    }
    for (Definition definition : facts.statement().definitions()) {
      if (definition.view() != null) {
        tables.add(definition.view().name());
      }
    }
    return tables;
  }

  private static int unprovedReads(Facts facts) {
    int count = 0;
    for (Block block : facts.statement().blocks()) {
      count += facts.blocks().shape(block) == null ? 1 : 0;
    }
    return count;
  }

  /** The bare names that could mean something else: an outer column, or a routine's variable. */
  private static Set<String> assumedNames(Facts facts) {
    Set<String> names = new HashSet<>();
    for (Relation relation : facts.relations()) {
      for (Expr expr : Trees.expressions(relation)) {
        Exprs.walk(
            expr,
            node -> {
              if (node instanceof Expr.Assumed) {
                names.add(node.span().text());
              }
            });
      }
    }
    return names;
  }

  public static Refusal failed(String why) {
    return new Refusal(Search.FAILED_CHECK + why);
  }
}
