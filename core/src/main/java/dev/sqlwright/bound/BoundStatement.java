package dev.sqlwright.bound;

import dev.sqlwright.catalog.Table;
import dev.sqlwright.catalog.TableName;
import dev.sqlwright.text.Diagnostic;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One statement with its names resolved.
 *
 * @param verb what a person would call it: "SELECT", "INSERT", "CREATE TABLE AS", "UNLOAD", "GRANT"
 * @param span without the closing semicolon
 * @param query the query that it is, or wraps (INSERT, CREATE AS, UNLOAD, DECLARE CURSOR)
 * @param definitions every CTE, used or not, and every expanded view, each after those it reads
 * @param blocks every SELECT, UPDATE, DELETE and MERGE, each after those inside it
 * @param unbound text that may name columns or CTEs, but is not in the tree as it is written: a
 *     window that nothing uses, a computed argument of TABLESAMPLE or subscript of a SET target,
 *     the alias of a USING in a subquery, the star of a subquery that names an output, an EXCLUDE
 *     that reaches beyond one star, an outer select alias that a subquery reads, and an ORDER BY or
 *     LIMIT that belongs inside the parentheses before it
 * @param faults names that the catalog proves unknown or ambiguous; binding went on regardless
 * @param columnCount one more than the highest column id
 * @param routine the procedure or function that it calls or creates
 * @param altered the tables that it changes in ways that no {@link Write} shows: by ALTER TABLE or
 *     a policy, by giving or taking a child, by moving their rows away, or by REFRESH WITH NO DATA
 */
public record BoundStatement(
    Kind kind,
    String verb,
    Span span,
    @Nullable Query query,
    List<Write> writes,
    List<Definition> definitions,
    List<Block> blocks,
    List<Span> unbound,
    List<BindFault> faults,
    int columnCount,
    @Nullable TableName routine,
    List<RenamedColumn> renamedColumns,
    List<Table> altered) {

  public static final String SELECT = "SELECT";

  /** What ALTER TABLE ... RENAME COLUMN does. It moves no rows, and so is no {@link Write}. */
  public record RenamedColumn(Table table, boolean temporary, String from, String to) {}

  public enum Kind {
    /** Returns rows. */
    QUERY,
    /** Sends a query's rows to files or a cursor. */
    EXPORT,
    /** Changes or defines tables; see {@link BoundStatement#writes}. */
    WRITE,
    /** Runs SQL that we cannot see: CALL, or EXECUTE IMMEDIATE of a computed string. */
    HIDDEN,
    /** Moves no data. */
    OTHER
  }

  /** Unlike a {@link Kind#QUERY}, it may have CTEs that write. */
  public boolean isSelect() {
    return verb.equals(SELECT);
  }

  /** False when its query is only stored, as a view's is, or it only renames or clones a table. */
  public boolean readsRows() {
    for (Write write : writes) {
      if ((query == null
              && write.rows() != null
              && write.targetScan() == null
              && (write.rows() instanceof Relation.Scan
                  || write.kind() == Write.Kind.CREATE_TABLE
                  || write.kind() == Write.Kind.RENAME))
          || (write.kind() == Write.Kind.CREATE_VIEW && !verb.contains("MATERIALIZED"))) {
        return false;
      }
    }
    return true;
  }

  /** Whether the scan is only the row that ON CONFLICT finds by its key. */
  public boolean looksUp(Relation scan) {
    for (Write write : writes) {
      if (write.kind() == Write.Kind.INSERT && write.targetScan() == scan) {
        return true;
      }
    }
    return false;
  }

  /** The top operators of the statement, apart from those of its definitions. */
  public List<Relation> roots() {
    List<Relation> roots = new ArrayList<>(1);
    if (query != null) {
      roots.add(query.root());
    }
    Set<Relation> seen = Trees.identitySet();
    seen.addAll(roots);
    for (Write write : writes) {
      if (write.rows() != null && seen.add(write.rows())) {
        roots.add(write.rows());
      }
    }
    return roots;
  }

  /** The expressions that its writes evaluate on top of {@link #roots}. */
  public List<Expr> writtenExpressions() {
    List<Expr> all = new ArrayList<>();
    for (Write write : writes) {
      for (Write.Assignment assignment : write.columns()) {
        all.addAll(assignment.values());
      }
      all.addAll(write.conditions());
    }
    return all;
  }

  /** What each fault says. */
  public List<Diagnostic> unresolved() {
    return faults.isEmpty() ? List.of() : faults.stream().map(BindFault::diagnostic).toList();
  }

  public List<Diagnostic> faults(BindFault.Kind kind) {
    return faults.isEmpty()
        ? List.of()
        : faults.stream().filter(fault -> fault.kind() == kind).map(BindFault::diagnostic).toList();
  }
}
