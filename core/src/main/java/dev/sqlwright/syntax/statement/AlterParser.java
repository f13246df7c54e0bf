package dev.sqlwright.syntax.statement;

import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.grammar.Grammar;
import dev.sqlwright.syntax.grammar.NameParser;
import dev.sqlwright.syntax.grammar.ScriptParser;
import dev.sqlwright.syntax.grammar.TypeParser;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.tree.Alteration;
import dev.sqlwright.syntax.tree.DataType;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.Query;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.syntax.tree.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** ALTER TABLE and ALTER VIEW, and the policies put on them. */
final class AlterParser {
  /** First words of the actions that change nothing we keep. */
  private static final Set<String> OTHER_ACTIONS =
      Set.of(
          ("add alter drop set unset reset owner enable disable force no cluster recluster suspend"
                  + " resume refresh validate inherit of not replica detach recover partition modify"
                  + " rename masking execute replace write create touch concatenate compact archive"
                  + " unarchive clustered skewed auto default options depends with change update")
              .split(" "));

  private final ScriptParser scripts;
  private final Grammar grammar;
  private final Tokens in;
  private final int start;
  private final List<Alteration> actions = new ArrayList<>();

  AlterParser(ScriptParser scripts) {
    this.scripts = scripts;
    this.grammar = scripts.grammar;
    this.in = grammar.in;
    this.start = in.start;
  }

  Statement alter() {
    Tokens.Mark alter = in.mark();
    in.next();
    in.acceptAny("external", "foreign", "materialized", "dynamic", "iceberg");
    if (!in.acceptAny("table", "view") || in.at("all in")) {
      Statement renaming = in.has(Capability.BOUND_VIEWS) ? renaming() : null;
      if (renaming != null) {
        return renaming;
      }
      in.reset(alter);
      return new UtilityParser(grammar, in).statement();
    }
    in.accept("if exists");
    in.accept(Token.ONLY);
    Name name = grammar.names.tableName();
    in.accept(Token.STAR);
    if (in.accept(Token.AS)) {
      Query query = grammar.queries.query();
      return new Statement.CreateView(
          name,
          false,
          false,
          false,
          false,
          new DefinitionBuilder().build(),
          query,
          in.source,
          start,
          in.previousEnd);
    }
    do {
      action();
    } while (in.accept(Token.COMMA));
    return new Statement.AlterTable(name, actions, in.source, start, in.previousEnd);
  }

  /** The renaming of a schema or a function, which views follow; null for any other ALTER. */
  private @Nullable Statement renaming() {
    if (in.accept("schema") && grammar.names.atName()) {
      Identifier from = grammar.names.identifier();
      return in.accept("rename to")
          ? new Statement.RenameSchema(
              from, grammar.names.identifier(), in.source, start, in.previousEnd)
          : null;
    } else if (!in.acceptAny("function", "aggregate", "routine") || !grammar.names.atName()) {
      return null;
    }
    Name name = grammar.names.tableName();
    if (in.accept(Token.OPEN)) {
      new UtilityParser(grammar, in).skipTo(Token.CLOSE, Token.SEMICOLON);
      in.accept(Token.CLOSE);
    }
    if (!in.acceptAny("rename to", "set schema")) {
      return null;
    }
    grammar.names.identifier();
    return new Statement.RenameFunction(name, in.source, start, in.previousEnd);
  }

  Statement rename() {
    in.next();
    in.expect(Token.TABLE);
    Name name = grammar.names.tableName();
    in.expect("to");
    actions.add(new Alteration.RenameTo(grammar.names.tableName()));
    return new Statement.AlterTable(name, actions, in.source, start, in.previousEnd);
  }

  private void action() {
    NameParser names = grammar.names;
    if (in.accept("rename to")) {
      actions.add(new Alteration.RenameTo(names.tableName()));
    } else if (in.accept("set schema")) {
      actions.add(new Alteration.SetSchema(names.identifier()));
    } else if (in.accept("swap with")) {
      actions.add(new Alteration.SwapWith(names.tableName()));
    } else if (in.acceptAny("inherit", "no inherit")) {
      actions.add(new Alteration.ChangeParent(names.tableName()));
    } else if (in.accept("drop constraint")) {
      in.accept("if exists");
      actions.add(new Alteration.DropConstraint(names.name().last()));
      skipAction();
    } else if (in.at("append")) {
      in.require(Capability.DISTRIBUTION_KEYS, "ALTER TABLE APPEND");
      in.expect("append from");
      actions.add(new Alteration.AppendFrom(names.tableName()));
      in.acceptAny("ignoreextra", "filltarget");
    } else if (in.accept("attach partition")) {
      actions.add(new Alteration.AppendFrom(names.tableName()));
      new TableOptions(grammar, in, new DefinitionBuilder()).partitionBounds();
    } else if (in.accept("exchange")) {
      new ChangeParser(grammar, in).partition();
      in.expect("with table");
      actions.add(new Alteration.AppendFrom(names.tableName()));
    } else if (in.accept("row level security")) {
      actions.add(new Alteration.RowLevelSecurity(in.expectAny("on", "off").equals("on")));
      skipAction();
    } else if (in.acceptAny(
        "enable row level security", "add row access policy", "set row filter")) {
      actions.add(new Alteration.RowLevelSecurity(true));
      skipAction();
    } else if (in.accept("disable row level security")) {
      actions.add(new Alteration.RowLevelSecurity(false));
    } else if (!columnOrKeyAction()) {
      if (!OTHER_ACTIONS.contains(in.lower())) {
        throw in.expected("an action such as ADD, DROP or RENAME");
      }
      skipAction();
    }
  }

  private boolean columnOrKeyAction() {
    Tokens.Mark action = in.mark();
    String verb = in.lower();
    in.next();
    boolean column = in.acceptAny("column", "columns");
    boolean handled =
        (column || !atOtherObject(verb))
            && switch (verb) {
              case "add" -> add();
              case "drop" -> drop();
              case "rename" -> renameColumn();
              case "change" -> changeColumn();
              case "alter", "modify" -> alterColumn();
              default -> false;
            };
    if (!handled) {
      in.reset(action);
    }
    return handled;
  }

  private boolean atOtherObject(String verb) {
    if (in.at("if exists partition") || in.at("if not exists partition")) {
      return true;
    }
    return switch (in.lower()) {
      case "partition", "files", "search", "all", "row", "clustering", "feature", "encode" -> true;
      case "aggregation", "join", "storage", "data", "tag", "branch", "identifier" ->
          in.peek() != Token.SEMICOLON && !TypeParser.isBuiltIn(in.peekWord());
      case "constraint", "primary", "foreign", "unique", "check" -> !verb.equals("add");
      default -> false;
    };
  }

  private boolean add() {
    DefinitionBuilder added = new DefinitionBuilder();
    ColumnParser columns = new ColumnParser(grammar, in, added);
    in.accept("if not exists");
    if (in.token == Token.OPEN) {
      columns.elements();
      in.acceptAny("cascade", "restrict");
    } else if (columns.atConstraint()) {
      columns.constraint();
    } else {
      do {
        in.accept("column");
        in.accept("if not exists");
        added.columns.add(columns.column());

      } while (continuesList());
    }
    for (TableDefinition.Column column : added.columns) {
      actions.add(new Alteration.AddColumn(column));
    }
    for (TableDefinition.Key key : added.keys) {
      actions.add(new Alteration.AddKey(key));
    }
    return true;
  }

  /** Consumes a comma that leads to one more column rather than to another action. */
  private boolean continuesList() {
    return in.token == Token.COMMA
        && !OTHER_ACTIONS.contains(in.peekWord())
        && in.accept(Token.COMMA);
  }

  private boolean drop() {
    in.accept("if exists");
    boolean parenthesized = in.accept(Token.OPEN);
    do {
      Name column = grammar.names.name();
      if (column.parts().size() == 1) {
        actions.add(new Alteration.DropColumn(column.last()));
      }
    } while (continuesList());
    if (parenthesized) {
      in.closeList();
    }
    in.acceptAny("cascade", "restrict");
    return true;
  }

  /** {@code RENAME a TO b}, or Hive's {@code CHANGE a b type}. */
  private boolean renameColumn() {
    in.accept("if exists");
    Name from = grammar.names.name();
    in.expect("to");
    newName(from);
    return true;
  }

  /** Hive's {@code CHANGE old new type}. */
  private boolean changeColumn() {
    in.accept("if exists");
    Name from = grammar.names.name();
    if (in.acceptAny("type", "comment", "set", "drop", "first", "after")) {
      return false;
    }
    newName(from);
    skipAction();
    return true;
  }

  private void newName(Name column) {
    Identifier to = grammar.names.name().last();
    if (column.parts().size() == 1) {
      actions.add(new Alteration.RenameColumn(column.last(), to));
    }
  }

  private boolean alterColumn() {
    DefinitionBuilder design = new DefinitionBuilder();
    TableOptions options = new TableOptions(grammar, in, design);
    if (options.distribution()) {
      if (design.distStyle == null && design.distKey == null) {
        actions.add(new Alteration.SetSortKeys(design.sortKeys));
      } else {
        options.distribution();
        actions.add(
            new Alteration.SetDistribution(
                design.distStyle == null ? "key" : design.distStyle, design.distKey));
      }
      return true;
    }
    in.accept("if exists");
    if (!grammar.names.atName()) {
      return false;
    }
    Identifier column = grammar.names.identifier();
    if (in.acceptAny("type", "set data type")) {
      DataType type = grammar.types.type();
      String collation = in.accept(Token.COLLATE) ? grammar.names.collation() : null;
      actions.add(new Alteration.SetType(column, type, collation));
    } else if (in.at("set not null") || in.at("drop not null")) {
      actions.add(new Alteration.SetNotNull(column, in.token == Token.SET));
    } else if (in.acceptAny("set masking policy", "set mask")) {
      actions.add(new Alteration.RowLevelSecurity(true));
    }
    skipAction();
    return true;
  }

  private void skipAction() {
    UtilityParser utility = new UtilityParser(grammar, in);
    do {
      utility.skipTo(Token.COMMA, Token.COMMA);
    } while (continuesList());
  }

  Statement attachPolicy() {
    boolean attached = in.at("attach");
    in.next();
    boolean masking = in.expectAny("rls policy", "masking policy").equals("masking policy");
    grammar.names.name();
    in.expect(Token.ON);
    List<Name> tables = new ArrayList<>();
    do {
      in.accept(Token.TABLE);
      tables.add(grammar.names.tableName());
    } while (in.accept(Token.COMMA));
    new UtilityParser(scripts.grammar, in).skip("ATTACH", start);
    return new Statement.AttachPolicy(tables, masking, attached, in.source, start, in.previousEnd);
  }
}
