package dev.sqlwright.facts.block;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.facts.Facts;
import java.util.List;

/**
 * Redshift Spectrum has structs, arrays and maps only in external tables. A subquery that reads one
 * may not hand it on whole, nor read another table beside it.
 */
public final class NestedDataLimits {
  private NestedDataLimits() {}

  public static boolean isNested(Column column, Relation.Scan scan) {
    return switch (column.type().kind()) {
      case STRUCT, ARRAY, MAP -> scan.table().external();
      default -> false;
    };
  }

  /** How many of the statement's subqueries break these limits. */
  public static long violations(Facts facts) {
    Query query = facts.statement().query();
    return facts.statement().blocks().stream()
        .filter(block -> query == null || block.root() != query.root())
        .filter(block -> block.inputs().stream().anyMatch(input -> breaks(block, input, facts)))
        .count();
  }

  private static boolean breaks(Block block, Block.Input input, Facts facts) {
    Relation.Project project = block.project();
    if (project == null || !(input.relation() instanceof Relation.Scan scan)) {
      return false;
    }
    List<Column> read =
        scan.columns().stream()
            .filter(column -> isNested(column, scan) && facts.requiredColumns().isRequired(column))
            .toList();
    return !read.isEmpty()
        && (block.inputs().size() > 1
            || project.outputs().stream()
                .map(output -> Exprs.asColumn(output.value()))
                .anyMatch(column -> column != null && read.contains(column)));
  }
}
