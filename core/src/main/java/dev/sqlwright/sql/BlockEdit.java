package dev.sqlwright.sql;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Changes to one block, made into a patch. A clause is written anew only if something in it
 * changes, and then from the author's own items, terms and expressions.
 */
public final class BlockEdit {
  private record Replacement(Set<Block.Input> inputs, String sql, Relation.Join.Kind join) {}

  private record Join(String sql, List<String> on, Set<Block.Input> read) {}

  private record JoinTerm(Block.Input input, String sql, Set<Block.Input> read) {}

  private record Body(BlockShape shape, ExprWriter writer) {}

  private final SqlWriter sql;
  private final BlockShape shape;
  private final Block block;
  private final ExprWriter expressions;
  private final Map<Block.Input, Replacement> replacements = new HashMap<>();
  private final Set<Block.Input> removed = new HashSet<>();
  private final Set<BlockShape.Term> dropped = new HashSet<>();
  private final List<Join> joins = new ArrayList<>();
  private final List<JoinTerm> joinTerms = new ArrayList<>();
  private final List<String> filters = new ArrayList<>();
  private final Map<Block.Input, Body> absorbed = new LinkedHashMap<>();
  private boolean ungroups;

  BlockEdit(SqlWriter sql, BlockShape shape) {
    this.sql = sql;
    this.shape = shape;
    this.block = shape.block();
    this.expressions = sql.expressions(shape);
  }

  /** Writes the block's expressions as they will stand. What it renames or replaces is patched. */
  public ExprWriter expressions() {
    return expressions;
  }

  /** The name for what replaces these inputs: a single one keeps its own. */
  public String aliasFor(Set<Block.Input> inputs, String hint) {
    String own = inputs.size() == 1 ? inputs.iterator().next().name() : null;
    return own == null ? sql.freshName(hint) : sql.name(own);
  }

  /**
   * Puts a table or a subquery in place of inputs that {@linkplain BlockShape#canJoinFirst can be
   * joined first}.
   *
   * @param columns the names under which it gives their columns; the others are gone
   */
  public BlockEdit replace(
      Set<Block.Input> inputs, String table, String alias, Map<Column, String> columns) {
    return rename(inputs, alias, columns)
        .replace(inputs, table.equals(alias) ? alias : table + " AS " + alias);
  }

  /**
   * From now on the inputs' columns are read from {@code alias} under these names, or not at all.
   */
  public BlockEdit rename(Set<Block.Input> inputs, String alias, Map<Column, String> columns) {
    columns.forEach(
        (column, name) -> {
          String owner = Objects.requireNonNull(shape.owner(column)).name();
          if (owner == null
              || !alias.equals(sql.name(owner))
              || !name.equals(shape.nameOf(column))) {
            expressions.rename(column, alias + "." + sql.name(name));
          }
        });
    for (Block.Input input : inputs) {
      expressions.forget(
          input.columns().stream().filter(column -> !columns.containsKey(column)).toList());
    }
    return this;
  }

  /** From now on no column of the input can be read, unless it is renamed. */
  public BlockEdit forget(Block.Input input) {
    expressions.forget(input.columns());
    return this;
  }

  /**
   * Puts the inputs and terms of an inner input's body in its place. The caller renames its
   * columns.
   *
   * @param inside writes the body's terms
   */
  public BlockEdit absorb(Block.Input input, BlockShape body, ExprWriter inside) {
    absorbed.put(input, new Body(body, inside));
    for (Block.Input own : body.inputs()) {
      own.columns().forEach(column -> expressions.contest(body.nameOf(column)));
      if (own.name() != null) {
        // In the path doc.name, a table called doc would hide the column doc.
        expressions.contest(own.name());
      }
      if (ExprWriter.mayOfferAnyName(own)) {
        expressions.qualified();
      }
    }
    return remove(input);
  }

  /** Notes that a new input has columns of these names, which a bare name must not come to mean. */
  public BlockEdit offer(Collection<String> names) {
    names.forEach(expressions::contest);
    return this;
  }

  /** Takes GROUP BY away and makes HAVING a filter, for a block that now reads finished groups. */
  public BlockEdit ungroup() {
    ungroups = true;
    return this;
  }

  /** Puts one FROM item in place of the inputs. The caller renames their columns. */
  public BlockEdit replace(Set<Block.Input> inputs, String item) {
    Replacement replacement = new Replacement(inputs, item, FromList.joinOf(shape, inputs));
    inputs.forEach(input -> replacements.put(input, replacement));
    return this;
  }

  public BlockEdit remove(Block.Input input) {
    removed.add(input);
    return forget(input);
  }

  public BlockEdit drop(Collection<BlockShape.Term> terms) {
    dropped.addAll(terms);
    return this;
  }

  /** Adds a LEFT JOIN after the inputs, on terms that read those given. */
  public BlockEdit leftJoin(String item, List<String> on, Set<Block.Input> read) {
    joins.add(new Join(item, on, read));
    return this;
  }

  /** Adds a term that decides which rows of the input join: to its ON, if it is outer. */
  public BlockEdit addJoinTerm(Block.Input input, String term, Set<Block.Input> read) {
    joinTerms.add(new JoinTerm(input, term, read));
    return this;
  }

  /** Adds a term to WHERE. */
  public BlockEdit addFilter(String term) {
    filters.add(term);
    return this;
  }

  public Patch patch() {
    boolean restructured =
        !replacements.isEmpty() || !removed.isEmpty() || !joins.isEmpty() || !joinTerms.isEmpty();
    if (!restructured && dropped.isEmpty()) {
      return appendFilters();
    } else if (block.kind() != Block.Kind.SELECT || block.from() == null) {
      throw new Refusal("the joins of a write stay as they are");
    }
    UpperClauses upper = new UpperClauses(sql, shape, expressions, this::isIntact);
    if (!ungroups) {
      return rewriteFrom(block.from()).and(upper.patch());
    }
    Relation.Filter having = block.filter(Relation.Filter.Clause.HAVING);
    if (having != null) {
      filters.add(expressions.term(having.condition()));
    }
    return rewriteFrom(block.from()).and(upper.patchUngrouped());
  }

  private boolean isIntact(Block.Input input) {
    return !removed.contains(input) && !replacements.containsKey(input);
  }

  private Patch appendFilters() {
    Relation.Filter where = block.where();
    if (block.rows() instanceof Relation.Join merged && block.kind() == Block.Kind.MERGE) {
      Expr on = Objects.requireNonNull(merged.condition());

      return sql.replace(on.span(), withFilters(on));
    } else if (where == null) {
      Span last =
          block.from() != null
              ? block.from()
              : block.kind() == Block.Kind.DELETE ? block.inputs().get(0).span() : null;
      if (last == null) {
        throw new Refusal("it has no WHERE clause to add to");
      }
      return sql.insertAfter(last, "\nWHERE " + sql.conjunction(filters));
    }
    return sql.replace(where.span(), "WHERE " + withFilters(where.condition()));
  }

  private String withFilters(Expr condition) {
    List<String> terms = new ArrayList<>(filters);
    terms.add(0, expressions.term(condition));
    return sql.conjunction(terms);
  }

  private Patch rewriteFrom(Span written) {
    FromList from = new FromList(sql, shape);
    Set<Replacement> placed = Trees.identitySet();
    for (Block.Input input : shape.inputs()) {
      Replacement replacement = replacements.get(input);
      if (replacement != null
          && (replacement.join() == Relation.Join.Kind.LEFT || !shape.isOuter(input))
          && placed.add(replacement)) {
        from.add(replacement.sql(), replacement.join(), replacement.inputs());
      } else if (isIntact(input)) {
        from.add(sql.text(input.span()), FromList.joinOf(shape, List.of(input)), List.of(input));
      } else if (absorbed.containsKey(input)) {
        BlockShape body = absorbed.get(input).shape();
        from.keepCommasOf(body);
        body.inputs()
            .forEach(
                own ->
                    from.add(
                        sql.text(own.span()),
                        FromList.joinOf(body, List.of(own)),
                        List.of(own, input)));
      }
    }
    for (Body body : absorbed.values()) {
      body.shape().terms().forEach(term -> from.addTerm(term, body.writer().term(term.expr())));
    }
    for (Join join : joins) {
      FromList.Item item = from.add(join.sql(), Relation.Join.Kind.LEFT, List.of());
      join.on().forEach(term -> from.addOn(item, term, join.read()));
    }
    for (JoinTerm term : joinTerms) {
      from.addOn(from.standIn(term.input()), term.sql(), term.read());
    }
    for (BlockShape.Term term : shape.terms()) {
      if (!dropped.contains(term)) {
        from.addTerm(term, expressions.term(term.expr()));
      }
    }
    from.where().addAll(filters);
    if (from.where().isEmpty()
        && block.filter(Relation.Filter.Clause.QUALIFY) != null
        && from.endsWithoutAlias()) {
      // Redshift would take QUALIFY for the table's alias.
      from.where().add("TRUE");
    }
    String where = from.where().isEmpty() ? "" : "\nWHERE " + sql.conjunction(from.where());
    int end = block.where() == null ? written.end() : block.where().span().end();
    return sql.replaceClauses(
        new Span(written.source(), written.start(), end), from.from() + where);
  }
}
