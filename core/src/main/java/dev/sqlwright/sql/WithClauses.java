package dev.sqlwright.sql;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.bound.ViewObstacle;
import dev.sqlwright.bound.Write;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds CTEs to a statement, and takes them out. */
public final class WithClauses {
  private final SqlWriter sql;
  private final BoundStatement statement;

  WithClauses(SqlWriter sql, Facts facts) {
    this.sql = sql;
    this.statement = facts.statement();
  }

  /**
   * Adds a CTE that all the {@code readers} can name. Its body is made of their parts, and reads no
   * column of an enclosing query.
   */
  public Patch add(String name, String body, List<Block> readers) {
    return add(name + " AS " + sql.parenthesized(body), readers);
  }

  /** The same, for a CTE that PostgreSQL must not merge into its one reader. */
  public Patch addMaterialized(String name, String body, List<Block> readers) {
    return add(name + " AS MATERIALIZED " + sql.parenthesized(body), readers);
  }

  private Patch add(String cte, List<Block> readers) {
    List<Span> shared = new ArrayList<>(readers.get(0).withClauses());
    readers.forEach(reader -> shared.retainAll(reader.withClauses()));
    Span clause = shared.isEmpty() ? null : shared.get(shared.size() - 1);
    Definition next =
        clause == null
            ? null
            : definitions(clause).stream()
                .filter(
                    definition ->
                        readers.stream()
                            .anyMatch(reader -> definition.span().contains(reader.span())))
                .findFirst()
                .orElse(null);
    for (Block reader : readers) {
      for (Relation.Use use : Trees.only(Relation.Use.class, Trees.beneath(reader.root()))) {
        Span own = use.definition().clause();
        boolean visible =
            shared.contains(own)
                && (next == null || use.definition().span().start() < next.span().start());
        if (own != null && !visible && !reader.span().contains(own)) {
          throw new Refusal("its parts read CTEs that no one place can see");
        }
      }
    }
    if (clause == null) {

      return before(start(readers), "WITH " + cte + "\n");
    }
    return next == null ? sql.insertAfter(clause, ",\n" + cte) : before(next.span(), cte + ",\n");
  }

  private Span start(List<Block> readers) {
    List<Block> blocks = statement.blocks();
    Block top = blocks.get(blocks.size() - 1);
    // The subqueries of SET are bound after their UPDATE.
    for (Block block : blocks) {
      top = block.span().contains(top.span()) ? block : top;
    }
    Query query = statement.query();
    if (top.kind() == Block.Kind.UPDATE || top.kind() == Block.Kind.DELETE) {
      return top.span();
    } else if (query == null
        || top.kind() == Block.Kind.MERGE
        || !query.span().contains(top.span())) {
      throw takesNoClause();
    }
    if (!isBareValues(query)) {
      return startOf(query);
    }
    return Exprs.subqueries(Trees.expressions(query.root())).stream()
        .map(subquery -> subquery.query().span())
        .filter(span -> readers.stream().allMatch(reader -> span.contains(reader.span())))
        .findFirst()
        .orElseThrow(WithClauses::takesNoClause);
  }

  private Span startOf(Query query) {
    if (isBareValues(query) || statement.blocks().stream().anyMatch(Block::lacksSelectKeyword)) {
      throw takesNoClause();
    }
    return isInsertedValues(query) ? statement.span() : query.span();
  }

  /** Values before which no WITH can go: a procedure's expression, or Redshift's inserted rows. */
  private boolean isBareValues(Query query) {
    return isInsertedValues(query)
        ? sql.facts().dialect().has(Capability.DISTRIBUTION_KEYS)
        : query.root() instanceof Relation.Values
            && !statement.verb().equals(BoundStatement.SELECT)
            && statement.writes().isEmpty();
  }

  /** After a WITH they take no DEFAULT, and a bare string is text whatever its target. */
  private boolean isInsertedValues(Query query) {
    return query.root() instanceof Relation.Values
        && statement.writes().stream().anyMatch(write -> write.kind() == Write.Kind.INSERT);
  }

  private static Refusal takesNoClause() {
    return new Refusal("this kind of statement takes no WITH clause");
  }

  private Patch before(Span span, String text) {
    return sql.replace(new Span(span.source(), span.start(), span.start()), text);
  }

  /**
   * Adds CTEs ahead of all those of the statement's query, where none can hide a table from them.
   */
  Patch addFirst(Query query, List<String> ctes) {
    String list = String.join(",\n", ctes);
    Span clause = leadingClause(query);
    return clause == null
        ? before(startOf(query), "WITH " + list + "\n")
        : before(definitions(clause).get(0).span(), list + ",\n");
  }

  private @Nullable Span leadingClause(Query query) {
    for (Definition definition : statement.definitions()) {
      Span clause = definition.clause();
      if (clause != null && leads(clause, query)) {
        return clause;
      }
    }
    return null;
  }

  /** Whether it is the query's own clause, in parentheses or not, or one before its INSERT. */
  private static boolean leads(Span clause, Query query) {
    Span whole = query.span();
    if (clause.source() != whole.source() || clause.start() <= whole.start()) {
      return clause.source() == whole.source();
    }
    Relation top = query.root();
    while (top instanceof Relation.Sort || top instanceof Relation.Limit) {
      top = ((Relation.Unary) top).input();
    }
    return whole
            .source()
            .text()
            .substring(whole.start(), clause.start())
            .chars()
            .allMatch(c -> c == '(' || Character.isWhitespace(c))
        && !(top instanceof Relation.SetOperation operation
            && operation.branches().get(0).span().contains(clause));
  }

  /** Adds CTEs ahead of the outermost one that holds {@code place}. */
  Patch addBefore(Span place, List<String> ctes) {
    Definition outermost = null;
    for (Definition definition : statement.definitions()) {
      if (definition.view() == null
          && definition.span().contains(place)
          && (outermost == null || definition.span().contains(outermost.span()))) {
        outermost = definition;
      }
    }
    if (outermost == null) {
      throw new Refusal(ViewObstacle.NESTED_WITH.reason());
    }
    return before(outermost.span(), String.join(",\n", ctes) + ",\n");
  }

  /**
   * Applies a patch inside a CTE that makes it read {@code read} too, and moves the CTE after the
   * last of those.
   */
  public Patch patchToRead(Definition patched, Patch patch, List<Relation.Use> read) {
    Definition last = patched;
    for (Relation.Use use : read) {
      Definition needed = use.definition();
      if (needed.view() == null) {
        if (!Objects.equals(needed.clause(), patched.clause())) {
          throw new Refusal("its parts read CTEs that no one place can see");
        }
        last = needed.span().start() > last.span().start() ? needed : last;
      }
    }
    if (last == patched) {
      return patch;
    }
    List<Definition> all = definitions(Objects.requireNonNull(patched.clause()));
    for (Definition passed : all.subList(all.indexOf(patched) + 1, all.indexOf(last) + 1)) {
      if (names(passed, patched) || names(patched, passed)) {
        throw new Refusal("a CTE would have to move past one that it names, or that names it");
      }
    }
    return remove(patched)
        .and(sql.insertAfter(last.span(), ",\n" + sql.text(patched.span(), patch)));
  }

  /** Whether the reader has the other's name in a FROM, be it for that CTE or for a table. */
  private static boolean names(Definition reader, Definition named) {
    return Trees.beneath(reader.body().root()).stream()
        .map(Redirects::referenceOf)
        .anyMatch(
            reference ->
                reference != null && reference.written().table().equalsIgnoreCase(named.name()));
  }

  /** Takes out a CTE, and its clause with it if it is the only one. */
  public Patch remove(Definition definition) {
    Span clause = Objects.requireNonNull(definition.clause());
    List<Definition> all = definitions(clause);
    return all.size() == 1
        ? removeAll(clause)
        : Patch.removing(
            all.stream().map(Definition::span).toList(), i -> all.get(i) == definition);
  }

  /** Takes out a whole WITH clause. */
  public Patch removeAll(Span clause) {
    String text = clause.source().text();
    int end = clause.end();
    while (end < text.length() && Character.isWhitespace(text.charAt(end))) {
      end++;
    }
    return Patch.replacing(new Span(clause.source(), clause.start(), end), "");
  }

  private List<Definition> definitions(Span clause) {
    List<Definition> found = new ArrayList<>(statement.definitions());
    found.removeIf(definition -> !clause.equals(definition.clause()));
    found.sort((a, b) -> a.span().start() - b.span().start());
    return found;
  }
}
