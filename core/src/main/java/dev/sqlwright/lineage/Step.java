package dev.sqlwright.lineage;

import dev.sqlwright.api.Problem;
import dev.sqlwright.api.lineage.ColumnLineage.Derivation;
import dev.sqlwright.api.lineage.ColumnName;
import dev.sqlwright.api.lineage.Use;
import dev.sqlwright.catalog.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lineage of one statement in terms of the tables it names. It keeps nothing of the bound tree,
 * so that a folder's trees need not fit in memory together.
 *
 * @param mentions every column that it names; gathered only for impact
 * @param routine the procedure that it calls or defines
 * @param hiddenSql where it runs SQL that is not in its text
 */
record Step(
    String file,
    int line,
    String verb,
    List<Read> reads,
    List<Flow> flows,
    List<Mention> mentions,
    @Nullable TableName routine,
    @Nullable Problem hiddenSql) {

  static final String STAR = "*";

  record Read(TableRef table, int line) {}

  /** A column of a table; {@link #STAR} for those that nothing lists. */
  record Ref(TableRef table, String column) {
    ColumnName name() {
      return table.node().column(column, table.lowerCase);
    }

    boolean isStar() {
      return column.equals(STAR);
    }
  }

  record Mention(Ref column, int line) {}

  /**
   * A column that decides which rows there are.
   *
   * @param possible it is only one of the candidates for a name
   */
  record Influence(Ref column, Use use, boolean possible) {}

  /** Rows that go to one table or, with no target, to whoever ran the statement. */
  record Flow(
      @Nullable TableRef target,
      Effect effect,
      List<TableRef> reads,
      List<Output> outputs,
      List<Influence> rows) {
    static final Flow NOTHING = new Flow(null, Effect.CLEAR, List.of(), List.of(), List.of());
  }

  /**
   * One column of a flow.
   *
   * @param conditions the influences of the subqueries inside it
   * @param joinedStars for a star: whether it spans several tables, of which one has each column
   */
  record Output(
      String name,
      List<Ref> sources,
      List<Ref> candidates,
      List<Influence> conditions,
      Derivation derivation,
      boolean assumed,
      boolean joinedStars) {}

  /** What a flow does to the rows that its target held. */
  enum Effect {
    /** Nothing: it is a query, or only declares the table. */
    NONE,
    REPLACE,
    /** As REPLACE, but it reads its tables anew each time that it is read. */
    VIEW,
    /** As REPLACE, and the table it read is gone. */
    MOVE,
    APPEND,
    /** Adds rows that come from no table. */
    LOAD,
    /** Updates or deletes some of them. */
    CHANGE,
    CLEAR;

    boolean empties() {
      return this == REPLACE || this == VIEW || this == MOVE || this == CLEAR;
    }

    boolean bringsData() {
      return this != NONE && this != CLEAR;
    }
  }
}
