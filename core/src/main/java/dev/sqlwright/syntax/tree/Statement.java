package dev.sqlwright.syntax.tree;

import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One statement, without its semicolon. Every offset below it is in {@link #source()}. */
public sealed interface Statement extends Node {
  Source source();

  default Span span() {
    return new Span(source(), start(), end());
  }

  /** A query, SELECT INTO included. */
  record Select(Query query, Source source, int start, int end) implements Statement {}

  /** {@code DECLARE name CURSOR FOR query}. */
  record DeclareCursor(Identifier name, Query query, Source source, int start, int end)
      implements Statement {}

  /** CTEs before an INSERT, UPDATE, DELETE or MERGE. */
  record With(WithClause with, Statement body, Source source, int start, int end)
      implements Statement {}

  /**
   * INSERT.
   *
   * @param partition of {@code PARTITION (dt = '2024', hour)}; a dynamic one has no value
   * @param query null for DEFAULT VALUES
   * @param conflictUpdates the SET list of ON CONFLICT DO UPDATE
   * @param conflictWhere the WHERE of that update
   */
  record Insert(
      FromItem.Table target,
      @Nullable ColumnList columns,
      boolean overwrite,
      boolean byName,
      List<PartitionValue> partition,
      @Nullable Query query,
      List<Assignment> conflictUpdates,
      @Nullable Condition conflictWhere,
      List<SelectItem> returning,
      Source source,
      int start,
      int end)
      implements Statement {}

  /** {@code INSERT ALL} or {@code INSERT FIRST}: conditions and values read the query's output. */
  record InsertAll(List<Target> targets, Query query, Source source, int start, int end)
      implements Statement {
    /** Without a VALUES list, the target takes the query's columns. */
    public record Target(
        @Nullable Expression when,
        Name table,
        @Nullable ColumnList columns,
        List<Expression> values) {}
  }

  /** {@code FROM t INSERT ... INSERT ...}: whole statements, whose selects share the one FROM. */
  record MultiInsert(List<Statement> inserts, Source source, int start, int end)
      implements Statement {}

  record Update(
      FromItem.Table target,
      List<Assignment> assignments,
      Query.@Nullable From from,
      @Nullable Condition where,
      List<SelectItem> returning,
      Source source,
      int start,
      int end)
      implements Statement {}

  record Delete(
      FromItem.Table target,
      Query.@Nullable From using,
      @Nullable Condition where,
      List<SelectItem> returning,
      Source source,
      int start,
      int end)
      implements Statement {}

  /** Redshift's REMOVE DUPLICATES is an UPDATE and an INSERT of all columns. */
  record Merge(
      FromItem.Table target,
      FromItem using,
      Condition on,
      List<Branch> branches,
      List<SelectItem> returning,
      Source source,
      int start,
      int end)
      implements Statement {
    public enum Match {
      MATCHED,
      NOT_MATCHED,
      NOT_MATCHED_BY_SOURCE
    }

    public enum Action {
      UPDATE,
      INSERT,
      DELETE,
      NOTHING
    }

    /**
     * One WHEN.
     *
     * @param allColumns {@code SET *}, {@code INSERT *} or {@code INSERT ROW}
     */
    public record Branch(
        Match match,
        @Nullable Expression condition,
        Action action,
        boolean allColumns,
        List<Assignment> assignments,
        @Nullable ColumnList columns,
        List<Expression> values) {}
  }

  /**
   * CREATE TABLE in all its forms, and CACHE TABLE AS.
   *
   * @param temporary also for a {@code #name}
   * @param like tables whose columns it takes: LIKE, INHERITS, PARTITION OF
   * @param cloneOf a table whose columns and rows it takes: CLONE or COPY
   */
  record CreateTable(
      Name name,
      boolean temporary,
      boolean external,
      boolean orReplace,
      boolean ifNotExists,
      TableDefinition definition,
      List<Name> like,
      @Nullable Name cloneOf,
      @Nullable Query query,
      Source source,
      int start,
      int end)
      implements Statement {}

  /**
   * CREATE VIEW, or ALTER VIEW AS.
   *
   * @param definition its column names, and the design of a materialized view
   * @param lateBinding WITH NO SCHEMA BINDING
   */
  record CreateView(
      Name name,
      boolean materialized,
      boolean temporary,
      boolean lateBinding,
      boolean recursive,
      TableDefinition definition,
      Query query,
      Source source,
      int start,
      int end)
      implements Statement {}

  /** ALTER TABLE, ALTER VIEW or RENAME TABLE. */
  record AlterTable(Name name, List<Alteration> actions, Source source, int start, int end)
      implements Statement {}

  /** {@code ALTER SCHEMA from RENAME TO to}. */
  record RenameSchema(Identifier from, Identifier to, Source source, int start, int end)
      implements Statement {
    /** What it does to one table of the schema. */
    public AlterTable of(String stored) {
      Identifier table = new Identifier(stored, stored.toLowerCase(Locale.ROOT), true, start, end);
      return new AlterTable(
          new Name(List.of(from, table), start, end),
          List.of(new Alteration.SetSchema(to)),
          source,
          start,
          end);
    }
  }

  /** ALTER FUNCTION with RENAME TO or SET SCHEMA. */
  record RenameFunction(Name name, Source source, int start, int end) implements Statement {}

  /** Puts a row-level or masking policy on tables or views, or takes it off. */
  record AttachPolicy(
      List<Name> tables, boolean masking, boolean attached, Source source, int start, int end)
      implements Statement {}

  /** DROP TABLE or DROP VIEW; other objects are {@link Other}. */
  record Drop(List<Name> names, boolean view, boolean ifExists, Source source, int start, int end)
      implements Statement {}

  record Truncate(List<Name> tables, Source source, int start, int end) implements Statement {}

  /**
   * Files into a table: COPY or LOAD DATA.
   *
   * @param query the transformation in {@code COPY INTO t FROM (SELECT $1 FROM @stage)}
   * @param choosesCompression whether Redshift would work out an empty table's encodings
   */
  record Load(
      Name table,
      @Nullable ColumnList columns,
      @Nullable Query query,
      boolean choosesCompression,
      Source source,
      int start,
      int end)
      implements Statement {}

  /**
   * Rows into files: UNLOAD, EXPORT DATA, COPY TO or INSERT OVERWRITE DIRECTORY. A table is given
   * as a select from it.
   *
   * @param query it has a source of its own when it was quoted
   */
  record Unload(Select query, Source source, int start, int end) implements Statement {}

  /** SET search_path, or USE. No names when it goes back to the default. */
  record Use(Kind kind, List<Name> names, Source source, int start, int end) implements Statement {
    public enum Kind {
      SEARCH_PATH,
      /** SET LOCAL, which ends with its transaction. */
      LOCAL_SEARCH_PATH,
      SCHEMA,
      DATABASE
    }
  }

  /**
   * EXPLAIN or PREPARE.
   *
   * @param runs a prepared statement is there to be run, and EXPLAIN ANALYZE runs its own
   */
  record Explain(Statement statement, boolean runs, Source source, int start, int end)
      implements Statement {}

  /**
   * Expressions that a script computes, which may hold subqueries: a condition, a variable's value,
   * the body of a function.
   */
  record Evaluate(List<Expression> expressions, Source source, int start, int end)
      implements Statement {}

  /** A whole procedure or function. The statements of its body follow it in the script. */
  record CreateRoutine(Name name, Source source, int start, int end) implements Statement {}

  record Call(Name procedure, List<Expression> arguments, Source source, int start, int end)
      implements Statement {}

  /**
   * Runs SQL that cannot be seen: EXECUTE of a computed string, or a procedure in another language.
   * The statements of a constant string stand in the script in place of this.
   */
  record DynamicSql(List<Expression> expressions, Source source, int start, int end)
      implements Statement {}

  /** Moves no data. The kind is its leading words in upper case: GRANT, COMMIT, CREATE INDEX. */
  record Other(String kind, Source source, int start, int end) implements Statement {}

  /**
   * {@code a = x}, or {@code (a, b) = value} where the value is a subquery or a {@code row} call. A
   * target of several parts is qualified by the table, or is a field of a column.
   *
   * @param subscripts the indexes after its targets, such as {@code i} in {@code a[i] = x}
   */
  record Assignment(
      List<Name> targets,
      List<Expression> subscripts,
      boolean parenthesized,
      Expression value,
      int start,
      int end)
      implements Node {}

  record PartitionValue(Identifier column, @Nullable Expression value) {}
}
