package dev.sqlwright.rewrite.rules.window;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.block.SidedComparison;
import dev.sqlwright.facts.expression.Literals;
import dev.sqlwright.facts.relation.Nullability;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.rewrite.rules.common.BlockMatch;
import dev.sqlwright.rewrite.rules.common.JoinTerms;
import dev.sqlwright.rewrite.rules.common.RuleWording;
import dev.sqlwright.sql.BlockEdit;
import dev.sqlwright.sql.ExprWriter;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.SqlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class NeighbourRow implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "neighbour-row",
          "Turns a self-join on consecutive row numbers into LAG or LEAD.",
          """
      A CTE that is numbered by ROW_NUMBER and joined to itself on `n = n - 1` already sorts its rows. The rule \
      reads the neighbour's columns in that same sort, and the join goes.""");

  /** The neighbour is {@code offset} rows after the current row. */
  private record Neighbour(Relation.Window.Call numbering, long offset) {}

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    for (Block.Input other :
        shape.block().kind() == Block.Kind.SELECT ? shape.inputs() : List.<Block.Input>of()) {
      JoinTerms terms =
          other.relation() instanceof Relation.Use ? JoinTerms.of(shape, other) : null;
      Set<Block.Input> partners = terms == null ? Set.of() : terms.partners(shape);
      if (terms == null
          || partners.size() != 1
          || (terms.ties().size() < shape.termsOf(other).size() && shape.isOuter(other))
          || !terms.inequalities().isEmpty()) {
        continue;
      }
      Block.Input current = partners.iterator().next();
      Relation.Use use = (Relation.Use) other.relation();
      BlockShape body = context.facts().blocks().shape(use.definition().body());
      if (body != null
          && BlockMatch.twins(other, current) != null
          && !shape.isOuter(current)
          && use.definition().view() == null
          && use.definition().columnNames().isEmpty()
          && context.facts().blocks().uses(use.definition()).size() == 2
          && other.columnAliases().isEmpty()
          && current.columnAliases().isEmpty()
          && body.block().root() instanceof Relation.Project project
          && project.input() instanceof Relation.Window window) {
        Neighbour neighbour = neighbour(terms, other, current, project, window, context);
        if (neighbour != null) {
          context.attempt(
              other.span(),
              "The self-join of "
                  + RuleWording.name(other)
                  + " on row numbers is now "
                  + (neighbour.offset() < 0 ? "LAG" : "LEAD")
                  + ", in the sort that numbers the rows.",
              () -> shift(shape, other, current, terms, body, neighbour, context));
        }
      }
    }
  }

  private static @Nullable Neighbour neighbour(
      JoinTerms terms,
      Block.Input other,
      Block.Input current,
      Relation.Project project,
      Relation.Window window,
      RuleContext context) {
    List<Expr> sameValues = new ArrayList<>();
    Neighbour found = null;
    for (SidedComparison equality : terms.equalities()) {
      int at = other.columns().indexOf(Exprs.asColumn(base(equality.own())));
      if (at < 0
          || at != current.columns().indexOf(Exprs.asColumn(base(equality.other())))
          || at >= project.outputs().size()) {
        return null;
      }
      Expr value = project.outputs().get(at).value();
      long offset = added(equality.other()) - added(equality.own());
      Relation.Window.Call numbering =
          window.calls().stream()
              .filter(call -> call.column() == Exprs.asColumn(value) && call.is(Builtin.ROW_NUMBER))
              .findFirst()
              .orElse(null);
      if (offset == 0) {
        sameValues.add(value);
      } else if (numbering == null || found != null) {
        return null;
      } else {
        found = new Neighbour(numbering, offset);
      }
    }
    List<Expr> partitions = found == null ? List.of() : found.numbering().partitionBy();
    // LAG and LEAD take an INTEGER.
    return found != null
            && Math.abs(found.offset()) <= Integer.MAX_VALUE
            && !found.numbering().order().isEmpty()
            && context.allows(
                covers(sameValues, partitions) && covers(partitions, sameValues),
                "it is joined on other keys than those that it is numbered within")
        ? found
        : null;
  }

  private static boolean covers(List<Expr> some, List<Expr> others) {
    return others.stream()
        .allMatch(other -> some.stream().anyMatch(expr -> Exprs.same(expr, other)));
  }

  private static Expr base(Expr side) {
    return added(side) == 0 ? side : Exprs.children(side).get(0);
  }

  /** The k of {@code n + k} or {@code n - k} for a whole n; 0 for any other form. */
  private static long added(Expr side) {
    if (side instanceof Expr.Call call
        && call.arguments().size() == 2
        && call.is(Builtin.PLUS, Builtin.MINUS)
        && call.type().isInteger()
        && call.arguments().get(1) instanceof Expr.Literal step
        && step.type().kind() == SqlType.Kind.INTEGER) {
      Double number = Literals.number(step);
      return number == null ? 0 : number.longValue() * (call.is(Builtin.PLUS) ? 1 : -1);
    }
    return 0;
  }

  private static Patch shift(
      BlockShape shape,
      Block.Input other,
      Block.Input current,
      JoinTerms terms,
      BlockShape body,
      Neighbour neighbour,
      RuleContext context) {
    Relation.Project project = Objects.requireNonNull(body.block().project());
    Relation.Window.Call numbering = neighbour.numbering();
    context.requireMovable(shape);
    SqlWriter sql = context.sql();
    ExprWriter inside = sql.expressions(body);
    for (Expr key : numbering.partitionBy()) {
      // The join finds no neighbour for a NULL key, and the window would.
      context.require(
          context
                  .facts()
                  .nullability()
                  .of(Objects.requireNonNull(body.block().window()).input(), key)
              == Nullability.NOT_NULL,
          "the rows are numbered within a key that can be NULL");
    }
    String over =
        ", "
            + Math.abs(neighbour.offset())
            + ") OVER ("
            + (numbering.partitionBy().isEmpty()
                ? ""
                : "PARTITION BY "
                    + String.join(
                        ", ", numbering.partitionBy().stream().map(inside::write).toList())
                    + " ")
            + "ORDER BY "
            + String.join(", ", numbering.order().stream().map(inside::write).toList())
            + ")";
    String function = neighbour.offset() < 0 ? "LAG(" : "LEAD(";
    String alias = sql.name(Objects.requireNonNull(current.name()));
    BlockEdit edit = sql.edit(shape).drop(terms.ties()).forget(other);
    StringBuilder added = new StringBuilder();
    for (Column column :
        shape.columnsNeeded(Set.of(other), terms.ties(), shape.expressionsAbove(output -> true))) {
      Expr value = project.outputs().get(other.columns().indexOf(column)).value();
      if (column.isRest()
          || Exprs.columns(value).stream()
              .anyMatch(
                  read ->
                      !Objects.requireNonNull(body.block().window())
                          .input()
                          .columns()
                          .contains(read))) {
        throw new Refusal("it reads a window's result from the neighbour");
      }
      String name = sql.freshName((neighbour.offset() < 0 ? "previous_" : "next_") + column.name());
      String argument =
          value instanceof Expr.Literal
              ? sql.cast(inside.write(value), column.type())
              : inside.write(value);
      added
          .append(",\n  ")
          .append(sql.asDeclared(function + argument + over, value))
          .append(" AS ")
          .append(name);
      edit.expressions().rename(column, alias + "." + name);
    }
    if (!shape.isOuter(other)) {
      String found = sql.freshName("found");
      added.append(",\n  ").append(function).append('1').append(over).append(" AS ").append(found);
      edit.addFilter(alias + "." + found + " = 1");
    }
    // The CTE gains columns, which a star over it must not show.
    edit.replace(Set.of(current, other), sql.text(current.span()));
    return edit.patch().and(sql.insertAfter(project.span(), added.toString()));
  }
}
