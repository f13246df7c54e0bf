package dev.sqlwright.syntax.statement;

import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.expression.OperandParser;
import dev.sqlwright.syntax.expression.SuffixParser;
import dev.sqlwright.syntax.grammar.Grammar;
import dev.sqlwright.syntax.grammar.ImpliedNodes;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.query.SelectParser.Branch;
import dev.sqlwright.syntax.query.TableVersions;
import dev.sqlwright.syntax.tree.Alias;
import dev.sqlwright.syntax.tree.ColumnList;
import dev.sqlwright.syntax.tree.Condition;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Node;
import dev.sqlwright.syntax.tree.Nodes;
import dev.sqlwright.syntax.tree.Query;
import dev.sqlwright.syntax.tree.SelectItem;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.syntax.tree.Statement.Assignment;
import dev.sqlwright.syntax.tree.Statement.PartitionValue;
import dev.sqlwright.syntax.tree.WithClause;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** INSERT, UPDATE and DELETE, and the WITH or FROM that may come before them. */
public final class ChangeParser {
  private final Grammar grammar;
  private final Tokens in;

  public ChangeParser(Grammar grammar, Tokens in) {
    this.grammar = grammar;
    this.in = in;
  }

  public static boolean startsChange(Token token) {
    return token == Token.INSERT
        || token == Token.UPDATE
        || token == Token.DELETE
        || token == Token.MERGE;
  }

  public Statement queryOrChange() {
    int start = in.start;
    if (in.token != Token.WITH) {
      return withoutCtes();
    }
    WithClause with = grammar.queries.withClause();
    Statement body = withoutCtes();
    return body instanceof Statement.Select select
        ? select(new Query.With(with, select.query(), start, in.previousEnd), start)
        : new Statement.With(with, body, in.source, start, in.previousEnd);
  }

  private Statement withoutCtes() {
    int start = in.start;
    return switch (in.token) {
      case INSERT -> insert(null);
      case UPDATE -> update();
      case DELETE -> delete();
      case MERGE -> new MergeParser(grammar, in).merge();
      case FROM ->
          in.has(Capability.HIVE_QUERIES) ? fromFirst() : select(grammar.queries.query(), start);
      default -> select(grammar.queries.query(), start);
    };
  }

  private Statement select(Query query, int start) {
    return new Statement.Select(query, in.source, start, in.previousEnd);
  }

  private Statement fromFirst() {
    int start = in.start;
    Query.From from = grammar.from.clause();
    if (in.token != Token.INSERT) {
      return select(grammar.queries.continueAfter(grammar.queries.afterFrom(from), start), start);
    }
    List<Statement> inserts = new ArrayList<>();
    while (in.token == Token.INSERT) {
      inserts.add(insert(from));
    }
    return new Statement.MultiInsert(inserts, in.source, start, in.previousEnd);
  }

  private Statement insert(Query.@Nullable From shared) {
    int start = in.start;
    in.next();
    boolean overwrite = in.at("overwrite");
    if (overwrite) {
      in.require(Capability.INSERT_OVERWRITE, "INSERT OVERWRITE");
      in.next();
    }
    if ((in.token == Token.ALL || in.at("first"))
        && (in.peek() == Token.INTO || in.peek() == Token.WHEN)) {
      return insertAll(start);
    }
    if (overwrite
        && in.has(Capability.HIVE_QUERIES)
        && in.acceptAny("local directory", "directory")) {
      return intoDirectory(shared, start);
    }
    in.accept("with schema evolution");
    if (!in.accept(Token.INTO)
        && !overwrite
        && !in.has(Capability.OPTIONAL_INTO)
        && !(in.token == Token.TABLE && in.has(Capability.HIVE_QUERIES))) {
      throw in.expected("INTO");
    }
    if (in.has(Capability.INSERT_OVERWRITE) && in.peek() != Token.OPEN) {
      in.accept(Token.TABLE);
    }
    FromItem.Table target = insertTarget();
    ColumnList columns = columns();
    List<PartitionValue> partition = partition();
    in.accept("if not exists");
    columns = columns == null ? columns() : columns;
    boolean byName = in.accept("by name");
    in.acceptAny("overriding system value", "overriding user value");
    overwrite |= replaceCondition();
    Query query = in.accept("default values") ? null : rows(shared);

    List<Assignment> updates = List.of();
    Condition conflictWhere = null;
    if (in.token == Token.ON && conflictTarget()) {
      updates = assignments();
      conflictWhere = grammar.expressions.optionalCondition(Token.WHERE);
    }
    return new Statement.Insert(
        target,
        columns,
        overwrite,
        byName,
        partition,
        query,
        updates,
        conflictWhere,
        returning(),
        in.source,
        start,
        in.previousEnd);
  }

  private FromItem.Table insertTarget() {
    Name name = grammar.names.tableName();
    if (in.token == Token.WITH) {
      TableVersions.accept(grammar);
    }
    if (in.token == Token.SIGIL && in.accept(Token.SIGIL)) {
      grammar.names.identifier("a branch");
    }
    if (in.token != Token.AS) {
      return ImpliedNodes.table(name);
    }
    int aliasStart = in.start;
    in.next();
    Alias alias = new Alias(grammar.names.identifier(), null, aliasStart, in.previousEnd);
    return new FromItem.Table(name, alias, null, false, name.start(), in.previousEnd);
  }

  private @Nullable ColumnList columns() {
    return in.token == Token.OPEN && !grammar.queries.atQueryInParentheses()
        ? grammar.names.columnList()
        : null;
  }

  private boolean replaceCondition() {
    if (in.acceptAny("replace where", "replace on")) {
      grammar.expression();
      return true;
    }
    if (in.accept("replace using")) {
      grammar.names.columnList();
      return true;
    }
    return false;
  }

  private Query rows(Query.@Nullable From shared) {
    if (shared != null && grammar.selects.atHiveSelect()) {
      return grammar.selects.select(shared, Branch.FIRST);
    }
    if (in.token != Token.OPEN && in.token != Token.VALUES && !grammar.queries.atQuery()) {
      throw in.expected("SELECT or VALUES");
    }
    return grammar.queries.query();
  }

  /** {@code PARTITION (day = '2024-01-01', hour)}, if it is here. */
  List<PartitionValue> partition() {
    if (!in.accept(Token.PARTITION)) {
      return List.of();
    }
    in.expect(Token.OPEN);
    List<PartitionValue> values = new ArrayList<>();
    do {
      Identifier column = grammar.names.identifier();
      values.add(new PartitionValue(column, in.accept(Token.EQUAL) ? grammar.expression() : null));
    } while (in.accept(Token.COMMA));
    in.closeList();
    return values;
  }

  /** ON CONFLICT up to its action; true if a SET list follows. */
  private boolean conflictTarget() {
    in.require(Capability.RETURNING, "ON CONFLICT");
    in.expect("on conflict");
    if (in.accept("on constraint")) {
      grammar.names.identifier();
    } else if (in.accept(Token.OPEN)) {
      do {
        grammar.expression();
        if (in.token == Token.WORD) {
          grammar.names.name();
        }
      } while (in.accept(Token.COMMA));
      in.closeList();
      grammar.expressions.optionalCondition(Token.WHERE);
    }
    return in.expectAny("do nothing", "do update").equals("do update");
  }

  private Statement intoDirectory(Query.@Nullable From shared, int start) {
    if (in.token == Token.STRING) {
      in.next();
    }
    new TableOptions(grammar, in, new DefinitionBuilder()).acceptAll();
    int queryStart = in.start;
    Statement.Select query =
        new Statement.Select(rows(shared), in.source, queryStart, in.previousEnd);
    return new Statement.Unload(query, in.source, start, in.previousEnd);
  }

  private Statement insertAll(int start) {
    in.require(Capability.MULTI_TABLE_INSERT, "INSERT ALL or INSERT FIRST");
    in.next();
    List<Statement.InsertAll.Target> targets = new ArrayList<>();
    Expression when = null;
    while (in.token == Token.INTO || in.token == Token.WHEN || in.token == Token.ELSE) {
      if (in.accept(Token.WHEN)) {
        when = grammar.expression();
        in.expect(Token.THEN);
      } else if (in.accept(Token.ELSE)) {
        when = null;
      }
      in.expect(Token.INTO);
      Name table = grammar.names.tableName();
      ColumnList columns = columns();
      List<Expression> values =
          in.accept(Token.VALUES) ? grammar.expressions.parenthesizedList() : List.of();
      targets.add(new Statement.InsertAll.Target(when, table, columns, values));
    }
    return new Statement.InsertAll(
        targets, grammar.queries.query(), in.source, start, in.previousEnd);
  }

  /** The table that an UPDATE, DELETE or MERGE changes. */
  FromItem.Table target() {
    int start = in.start;
    boolean only =
        in.token == Token.ONLY && OperandParser.startsValue(in.peek()) && in.accept(Token.ONLY);
    Name name = only ? grammar.names.tableAfterOnly() : grammar.names.tableName();
    if (in.has(Capability.RETURNING)) {
      in.accept(Token.STAR);
    }
    Alias alias = grammar.from.alias();
    return new FromItem.Table(name, alias, null, false, start, in.previousEnd);
  }

  private Statement update() {
    int start = in.start;
    in.next();
    FromItem.Table target = target();
    List<Assignment> assignments = assignments();
    Query.From from = in.token == Token.FROM ? grammar.from.clause() : null;
    return new Statement.Update(
        target, assignments, from, where(), returning(), in.source, start, in.previousEnd);
  }

  private Statement delete() {
    int start = in.start;
    in.next();
    if (!in.accept(Token.FROM)
        && !in.has(Capability.OPTIONAL_INTO)
        && !in.has(Capability.DISTRIBUTION_KEYS)) {
      throw in.expected("FROM");
    }
    FromItem.Table target = target();
    Query.From using = in.token == Token.USING ? grammar.from.clause() : null;
    return new Statement.Delete(
        target, using, where(), returning(), in.source, start, in.previousEnd);
  }

  private @Nullable Condition where() {
    int start = in.start;
    if (!in.accept("where current of")) {
      return grammar.expressions.optionalCondition(Token.WHERE);
    }
    Identifier cursor = grammar.names.identifier();
    Expression row = new Expression.Parameter(cursor.text(), cursor.start(), cursor.end());
    return new Condition(row, start, in.previousEnd);
  }

  /** From the SET keyword on. */
  List<Assignment> assignments() {
    in.expect(Token.SET);
    List<Assignment> assignments = new ArrayList<>();
    do {
      int start = in.start;
      boolean several = in.accept(Token.OPEN);
      List<Name> targets = new ArrayList<>();
      List<Expression> subscripts = new ArrayList<>(0);
      do {
        Name target = grammar.names.name();
        targets.add(target);
        subscripts.addAll(subscripts(target));
      } while (several && in.accept(Token.COMMA));
      if (several) {
        in.closeList();
      }
      in.expect(Token.EQUAL);
      assignments.add(
          new Assignment(
              targets, subscripts, several, grammar.expression(), start, in.previousEnd));
    } while (in.accept(Token.COMMA));
    return assignments;
  }

  private List<Expression> subscripts(Name target) {
    if (in.token != Token.OPEN_BRACKET) {
      return List.of();
    }
    Expression column = ImpliedNodes.column(target.last());
    Expression path = new SuffixParser(grammar, in).suffixes(column, target.start());
    List<Expression> indexes = new ArrayList<>();
    for (Node node : Nodes.beneath(path)) {
      if (node instanceof Expression.Call step && step.start() == target.start()) {
        indexes.addAll(step.arguments().subList(1, step.arguments().size()));
      }
    }
    return indexes;
  }

  List<SelectItem> returning() {
    if (in.token != Token.RETURNING) {
      return List.of();
    }
    in.require(Capability.RETURNING, "RETURNING");
    in.next();
    if (in.accept(Token.WITH)) {
      grammar.calls.call("with", in.start);
    }
    List<SelectItem> items = grammar.selects.items();
    if (grammar.procedural && in.accept(Token.INTO)) {
      grammar.selects.variableTargets();
    }
    return items;
  }
}
