package dev.sqlwright.rewrite;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Unless the caller declares its type, PostgreSQL types {@code $1} by the first use that it reads.
 * A copy of a later use that comes to stand before it can change that type.
 */
final class NumberedParameters {
  /** What gives a mark its type: a cast or comparison with one type, or a function's operands. */
  private record Use(@Nullable String function, List<SqlType.Kind> types) {}

  private record Mark(Expr.Parameter parameter, Use use) {}

  private NumberedParameters() {}

  static boolean keepTheirTypes(Facts old, Facts facts) {
    Map<String, Use> before = firstUses(old);
    return before.isEmpty() || before.entrySet().containsAll(firstUses(facts).entrySet());
  }

  private static Map<String, Use> firstUses(Facts facts) {
    List<Mark> marks = new ArrayList<>();
    facts.statement().writtenExpressions().forEach(root -> addMarks(root, null, marks));
    for (Relation relation : facts.relations()) {
      Trees.expressions(relation).forEach(root -> addMarks(root, null, marks));
    }
    List<Block> blocks = facts.statement().blocks();
    marks.sort(
        Comparator.comparing(mark -> readAt(mark.parameter().span(), blocks), Arrays::compare));
    Map<String, Use> first = new HashMap<>();
    marks.forEach(mark -> first.putIfAbsent(mark.parameter().name(), mark.use()));
    return first;
  }

  private static void addMarks(Expr node, @Nullable Expr parent, List<Mark> marks) {
    if (node instanceof Expr.Parameter parameter && parameter.isNumbered()) {
      marks.add(new Mark(parameter, useIn(parent)));
    }
    Exprs.children(node).forEach(child -> addMarks(child, node, marks));
  }

  private static Use useIn(@Nullable Expr parent) {
    if (parent instanceof Expr.Call call) {
      return new Use(
          call.name(), call.arguments().stream().map(operand -> operand.type().kind()).toList());
    }
    List<Expr> typed =
        parent == null
            ? List.of()
            : parent instanceof Expr.Cast || parent instanceof Expr.Case
                ? List.of(parent)
                : Exprs.children(parent);
    return new Use(
        null,
        typed.stream()
            .map(expr -> expr.type().kind())
            .filter(kind -> kind != SqlType.Kind.UNKNOWN)
            .limit(1)
            .toList());
  }

  /** Sorts as the text does, but a select list is read after its FROM, and a SET last of all. */
  private static int[] readAt(Span mark, List<Block> blocks) {
    IntStream places =
        blocks.stream()
            .filter(block -> block.span().contains(mark))
            .sorted(Comparator.comparingInt(block -> block.span().start()))
            .flatMapToInt(block -> postponedTo(mark, block));
    return IntStream.concat(places, IntStream.of(mark.start())).toArray();
  }

  private static IntStream postponedTo(Span mark, Block block) {
    Span from = block.from();
    if (block.kind() == Block.Kind.UPDATE) {
      Span next = from != null || block.where() == null ? from : block.where().span();
      return next != null && mark.start() < next.start()
          ? IntStream.of(block.span().end())
          : IntStream.empty();
    }
    return from != null && mark.start() < from.start()
        ? IntStream.of(from.end())
        : IntStream.empty();
  }
}
