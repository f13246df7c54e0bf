package dev.sqlwright.sql;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.facts.block.BlockShape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A new SELECT, made of the inputs, terms and expressions of a block and of text. */
public final class Select {
  private final SqlWriter sql;
  private final BlockShape shape;
  private final ExprWriter expressions;
  private final FromList from;
  private final List<String> items = new ArrayList<>();
  private final Map<String, Integer> positionsByValue = new HashMap<>();
  private final Map<String, String> namesByValue = new HashMap<>();
  private final List<String> names = new ArrayList<>();
  private final Map<Column, String> exposed = new LinkedHashMap<>();
  private final Set<String> groupBy = new LinkedHashSet<>();
  private final Set<String> rowKeys = new LinkedHashSet<>();
  private boolean distinct;
  private String ending = "";

  Select(SqlWriter sql, BlockShape shape) {
    this.sql = sql;
    this.shape = shape;
    this.expressions = sql.expressions(shape);
    this.from = new FromList(sql, shape);
  }

  /** Writes the block's expressions as this SELECT sees them. */
  public ExprWriter expressions() {
    return expressions;
  }

  /** Reads these inputs, which {@linkplain BlockShape#canJoinFirst can be joined first}. */
  public Select from(Set<Block.Input> inputs, List<BlockShape.Term> terms) {
    if (inputs.size() < shape.inputs().size()
        && terms.stream().anyMatch(term -> isFallibleJoin(term, inputs))) {
      throw new Refusal("a join that can fail would come before the joins that may spare it");
    }
    for (Block.Input input : shape.inputs()) {
      if (inputs.contains(input)) {
        from.add(
            expressions.write(input),
            inputs.size() > 1 ? FromList.joinOf(shape, List.of(input)) : Relation.Join.Kind.INNER,
            List.of(input));
      }
    }
    return where(terms);
  }

  private boolean isFallibleJoin(BlockShape.Term term, Set<Block.Input> inputs) {
    return term.inputs().size() > 1
        && inputs.containsAll(term.inputs())
        && sql.facts().fallibleColumns().failsUnguarded(term.expr());
  }

  /** Reads these inputs with inner joins, whatever their joins in the block. */
  public Select fromInner(Set<Block.Input> inputs, List<BlockShape.Term> terms) {
    for (Block.Input input : shape.inputs()) {
      if (inputs.contains(input)) {
        from.add(expressions.write(input), Relation.Join.Kind.INNER, List.of(input));
      }
    }
    return where(terms);
  }

  public Select from(String item) {
    return join(item, List.of());
  }

  /** Adds an inner join, after the inputs. */
  public Select join(String item, List<String> on) {
    FromList.Item added = from.add(item, Relation.Join.Kind.INNER, List.of());
    on.forEach(term -> from.addOn(added, term, List.of()));
    return this;
  }

  /** Adds terms that join the inputs to each other. */
  public Select joinOn(List<String> terms) {
    terms.forEach(term -> from.addOn(from.last(), term, List.of()));
    return this;
  }

  private Select where(List<BlockShape.Term> terms) {
    terms.forEach(term -> from.addTerm(term, expressions.term(term.expr())));
    return this;
  }

  public Select where(String term) {
    from.where().add(term);
    return this;
  }

  public Select distinct() {
    distinct = true;
    return this;
  }

  public Select groupBy(String key) {
    groupBy.add(key);
    return this;
  }

  /** Groups by a value that is one of the items too. */
  public Select groupBy(Expr key) {
    String text = expressions.write(key);
    if (key instanceof Expr.Call call && call.isRow()) {
      rowKeys.add(text);
    }
    return groupBy(text);
  }

  /** Adds HAVING, ORDER BY or LIMIT, in that order. */
  public Select endWith(String clause) {
    ending += "\n" + clause;
    return this;
  }

  /** Gives a column of an input, under its own name if that is free, and returns the name. */
  public String expose(Column column) {
    String name = exposed.get(column);
    if (name == null) {
      String own = shape.nameOf(column);
      name = names.stream().anyMatch(own::equalsIgnoreCase) ? sql.freshName(own) : own;
      exposed.put(column, name);
      item(expressions.write(column), name);
    }
    return sql.name(name);
  }

  /** Gives a value under a fresh name, once however often it is asked for, and returns the name. */
  public String compute(String value, String hint) {
    String name = namesByValue.get(value);
    if (name == null) {
      name = sql.freshName(hint);
      namesByValue.put(value, name);
      item(value, name);
    }
    return name;
  }

  /** Gives a value under this very name. */
  public Select item(String value, String name) {
    names.add(name);
    items.add(named(value, sql.name(name)));
    positionsByValue.putIfAbsent(value, items.size());
    return this;
  }

  /** A select item, with no AS where a column gives the name by itself. */
  static String named(String value, String alias) {
    boolean column = value.endsWith("." + alias) && isName(value);
    return column || value.equals(alias) ? value : value + " AS " + alias;
  }

  /** Whether the text is no more than a name, with or without qualifiers. */
  static boolean isName(String text) {
    boolean quoted = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"') {
        quoted = !quoted;
      } else if (!quoted && c != '.' && c != '_' && !Character.isLetterOrDigit(c)) {
        return false;
      }
    }
    return true;
  }

  /** Gives a value that needs no name. */
  public Select item(String value) {
    items.add(value);
    return this;
  }

  /** The inputs' columns that it gives, with their names. */
  public Map<Column, String> exposed() {
    return exposed;
  }

  public String text() {
    StringBuilder text = new StringBuilder(distinct ? "SELECT DISTINCT " : "SELECT ");
    text.append(items.isEmpty() ? "1" : sql.list(items));
    if (!from.isEmpty()) {
      text.append('\n').append(from.from());
    }
    if (!from.where().isEmpty()) {
      text.append("\nWHERE ").append(sql.conjunction(from.where()));
    }
    if (!groupBy.isEmpty()) {
      text.append("\nGROUP BY ").append(sql.list(groupBy.stream().map(this::groupItem).toList()));
    }
    return text + ending;
  }

  /**
   * The server would not know two copies of a key with a parameter for the same expression. It
   * would take the row {@code (a, 2)} apart, and read the 2 as a position.
   */
  private String groupItem(String key) {
    Integer position = positionsByValue.get(key);
    return position != null && (rowKeys.contains(key) || sql.holdsParameterNumberedApart(key))
        ? position.toString()
        : key;
  }

  public String parenthesized() {
    return sql.parenthesized(text());
  }
}
