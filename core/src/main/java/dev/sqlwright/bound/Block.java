package dev.sqlwright.bound;

import dev.sqlwright.text.Span;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT, UPDATE, DELETE or MERGE as it is written: its operators by clause, and its FROM as a
 * list.
 *
 * @param span without any WITH clause before it
 * @param root its top operator; for a write, the rows that it changes
 * @param rows FROM under WHERE
 * @param inputs in the order written; a write's target comes first
 * @param from from the keyword on; null when there is none, and in a MERGE
 * @param where null in a MERGE, whose conditions are those of its second input
 * @param groupItems each key of GROUP BY where it is written, inside ROLLUP and CUBE too
 * @param withClauses the WITH clauses whose names it can see, outermost first
 * @param intoVariables the INTO by which a procedure keeps its first row
 * @param regular false with INTO, FOR UPDATE, CONNECT BY, a WINDOW clause, GROUP BY ALL or {@code
 *     (+)}, which tie its clauses together in ways that this record does not show
 */
public record Block(
    Kind kind,
    Span span,
    Relation root,
    Relation rows,
    List<Input> inputs,
    @Nullable Span from,
    Relation.@Nullable Filter where,
    List<Expr.ColumnRef> groupItems,
    List<Span> withClauses,
    @Nullable Span intoVariables,
    boolean regular) {

  public enum Kind {
    SELECT,
    UPDATE,
    DELETE,
    MERGE
  }

  /**
   * One item of FROM.
   *
   * @param relation a join only where it is in parentheses on the right, or has an alias
   * @param span with its alias
   * @param name what qualifies its columns; null when nothing or several things do
   * @param join the one whose right side it is; null for the first item, and after a comma
   */
  public record Input(
      Relation relation,
      Span span,
      @Nullable String name,
      List<String> columnAliases,
      Relation.@Nullable Join join) {

    /** The columns that the block can name, those that were found behind a star last. */
    public List<Column> columns() {
      if (!(relation instanceof Relation.Derived derived)) {
        return relation.columns();
      }
      List<Column> listed = derived.query().columns();
      if (listed.stream().noneMatch(Column::isRest)) {
        return listed;
      }
      Set<Column> all = new LinkedHashSet<>(listed);
      all.addAll(derived.columns());
      return List.copyOf(all);
    }

    // An input is its own identity, as a column is.
    @Override
    public boolean equals(Object other) {
      return this == other;
    }

    @Override
    public int hashCode() {
      return span.start();
    }

    /** The name of the column at a position of {@link #columns}. */
    public String columnName(int position) {
      return position < columnAliases.size()
          ? columnAliases.get(position)
          : columns().get(position).name();
    }
  }

  /** Whether it is such as {@code TABLE t}, which has no clause to change and takes no alias. */
  public boolean isShortForm() {
    return kind == Kind.SELECT
        && from != null
        && !inputs.isEmpty()
        && from.start() == inputs.get(0).span().start();
  }

  /** Whether it is PL/pgSQL's {@code PERFORM a FROM t}, or the value of {@code v := a FROM t}. */
  public boolean lacksSelectKeyword() {
    return kind == Kind.SELECT
        && !isShortForm()
        && !span.source().text().regionMatches(true, span.start(), "select", 0, "select".length());
  }

  public Relation.@Nullable Limit limit() {
    return above(Relation.Limit.class);
  }

  public Relation.@Nullable Sort sort() {
    return above(Relation.Sort.class);
  }

  public Relation.@Nullable Distinct distinct() {
    return above(Relation.Distinct.class);
  }

  /** The select list; null for a write. */
  public Relation.@Nullable Project project() {
    return above(Relation.Project.class);
  }

  public Relation.@Nullable Window window() {
    return above(Relation.Window.class);
  }

  public Relation.@Nullable Aggregate aggregate() {
    return above(Relation.Aggregate.class);
  }

  /** HAVING or QUALIFY. */
  public Relation.@Nullable Filter filter(Relation.Filter.Clause clause) {
    for (Relation at = root; at != rows; at = ((Relation.Unary) at).input()) {
      if (at instanceof Relation.Filter filter && filter.clause() == clause) {
        return filter;
      }
    }
    return null;
  }

  /** Whether it only joins, filters and computes columns: one row out for each of {@link #rows}. */
  public boolean isSelectProjectJoin() {
    return root instanceof Relation.Project project
        && root != rows
        && project.input() == rows
        && project.keepsRows();
  }

  private <T extends Relation> @Nullable T above(Class<T> type) {
    for (Relation at = root; at != rows; at = ((Relation.Unary) at).input()) {
      if (type.isInstance(at)) {
        return type.cast(at);
      }
    }
    return null;
  }
}
