package dev.sqlwright.warehouse.verify.script;

import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.bound.Write;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.dialect.Dialect;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares what two programs say of their results before either is run. */
public final class Signatures {
  private Signatures() {}

  /** How the results' destinations or column names differ, or null. */
  public static @Nullable String difference(Program original, Program rewrite) {
    List<Write> writes = original.result().bound().writes();
    List<Write> otherWrites = rewrite.result().bound().writes();
    if (!writes.isEmpty() && !otherWrites.isEmpty()) {
      TableName target = writes.get(0).target().name();
      TableName other = otherWrites.get(0).target().name();
      if (!target.matches(other)) {
        return "The original writes " + target + ", the rewrite " + other + ".";
      }
    }
    if (!original.knowsColumns() || !rewrite.knowsColumns()) {
      return null;
    }
    boolean written = !writes.isEmpty() && !otherWrites.isEmpty();
    return columnDifference(names(original, written), names(rewrite, written), original.dialect());
  }

  /** A write gives its own names to the query's columns. */
  private static List<String> names(Program program, boolean written) {
    List<Write.Assignment> assigned =
        written ? program.result().bound().writes().get(0).columns() : List.of();
    return assigned.size() == program.query().columns().size()
        ? assigned.stream().map(Write.Assignment::name).toList()
        : program.query().columns().stream().map(Column::name).toList();
  }

  /** How two lists of column names differ, or null. */
  public static @Nullable String columnDifference(
      List<String> original, List<String> rewrite, Dialect dialect) {
    if (original.size() != rewrite.size()) {
      return "The original has "
          + original.size()
          + " columns, the rewrite "
          + rewrite.size()
          + ".";
    }
    for (int i = 0; i < original.size(); i++) {
      if (!dialect.fold(original.get(i), true).equals(dialect.fold(rewrite.get(i), true))) {
        return columnDifference(i, "is named " + original.get(i), rewrite.get(i));
      }
    }
    return null;
  }

  public static String columnDifference(int index, String original, String rewrite) {
    return "Column "
        + (index + 1)
        + " "
        + original
        + " in the original, and "
        + rewrite
        + " in the rewrite.";
  }

  /** Refuses two programs whose difference could lie in something that is not run. */
  public static void requireComparable(Program original, Program rewrite) {
    if (original.knowsColumns() != rewrite.knowsColumns()) {
      throw new Unverifiable(
          "One side selects * from a table whose columns are unknown. Give a catalog that lists them.");
    }
    for (Program program : List.of(original, rewrite)) {
      Program other = program == original ? rewrite : original;
      for (BoundStatement write : program.skipped()) {
        if (isRead(write, program) || other.skipped().stream().noneMatch(s -> sameText(s, write))) {
          throw new Unverifiable(
              "The comparison would have to run "
                  + Unverifiable.cite(write.span())
                  + ", and verify runs no such statement.");
        }
      }
    }
  }

  private static boolean isRead(BoundStatement statement, Program program) {
    return statement.span().start() < program.result().bound().span().start()
        && Trees.only(Relation.Scan.class, program.relations()).stream()
            .anyMatch(
                scan ->
                    statement.writes().stream()
                        .anyMatch(write -> write.target().name().matches(scan.table().name())));
  }

  private static boolean sameText(BoundStatement one, BoundStatement other) {
    return one.span().excerpt(Integer.MAX_VALUE).equals(other.span().excerpt(Integer.MAX_VALUE));
  }
}
