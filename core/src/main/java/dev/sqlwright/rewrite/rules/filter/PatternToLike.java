package dev.sqlwright.rewrite.rules.filter;

import dev.sqlwright.api.optimize.RewriteDoc;
import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.expression.Literals;
import dev.sqlwright.facts.relation.Origins;
import dev.sqlwright.rewrite.PercentSigns;
import dev.sqlwright.rewrite.Rewrite;
import dev.sqlwright.rewrite.RuleContext;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class PatternToLike implements Rewrite {
  private static final RewriteDoc DOC =
      new RewriteDoc(
          "pattern-to-like",
          "Turns SIMILAR TO and simple regular expressions into LIKE.",
          """
      LIKE is far cheaper than a regular expression. The rule takes patterns made of plain characters, wildcards, \
      anchors and groups of alternatives, on VARCHAR, and writes one LIKE for each alternative. On Redshift, \
          where `^` and `$` may match at a line break, an anchored pattern stays behind a LIKE that rules most rows out.""");

  private static final Pattern ONE_NAME = Pattern.compile("(\"[^\"]*\")+|[^\\s\"'~]+");

  @Override
  public RewriteDoc doc() {
    return DOC;
  }

  @Override
  public void propose(BlockShape shape, RuleContext context) {
    List<Expr> roots = new ArrayList<>(shape.expressionsAbove(column -> true));
    shape.terms().forEach(term -> roots.add(term.expr()));
    Map<Span, Expr> tests = new LinkedHashMap<>();
    roots.forEach(
        root ->
            Exprs.walk(
                root,
                node -> {
                  Expr.Call call = matchOf(node);
                  if (call != null
                      && shape.block().span().contains(node.span())
                      && patterns(call, context) != null
                      && !hasLikeInFront(call, roots, context)
                      && !isWrittenTwice(node.span(), shape, context)
                      && tests.keySet().stream().noneMatch(outer -> outer.contains(node.span()))) {
                    tests.put(node.span(), node);
                  }
                }));
    if (!tests.isEmpty()) {
      context.attempt(
          tests.keySet().iterator().next(),
          tests.size() == 1
              ? "The pattern is now matched by LIKE."
              : tests.size() + " patterns are now matched by LIKE.",
          () -> {
            Patch patch = Patch.EMPTY;
            for (Expr test : tests.values()) {
              patch = patch.and(context.sql().replace(test.span(), like(test, shape, context)));
            }
            return patch;
          });
    }
  }

  /** A key of GROUP BY or DISTINCT must keep one spelling in all the clauses that repeat it. */
  private static boolean isWrittenTwice(Span test, BlockShape shape, RuleContext context) {
    Block block = shape.block();
    Relation.Project project = block.project();
    Relation.Aggregate aggregate = block.aggregate();
    if (project == null || (aggregate == null && block.distinct() == null)) {
      return false;
    } else if (block.groupItems().stream().anyMatch(item -> item.span().contains(test))
        || (aggregate != null
            && aggregate.calls().stream()
                .anyMatch(
                    call ->
                        call.is(Builtin.GROUPING, Builtin.GROUPING_ID)
                            && (call.span().contains(test) || isInKey(test, aggregate))))) {
      return true;
    }
    Predicate<Expr> repeatsTest =
        node ->
            node instanceof Expr.ColumnRef ref
                && !ref.span().contains(test)
                && !project.list().positions().contains(ref.span())
                && !namesAnOutput(ref, project)
                && isComputedAt(test, ref.column(), context.facts().origins());
    return block.groupItems().stream().anyMatch(repeatsTest)
        || shape.expressionsAbove(column -> true).stream()
            .anyMatch(expr -> Exprs.any(expr, repeatsTest));
  }

  private static boolean isInKey(Span test, Relation.Aggregate aggregate) {
    return aggregate.keys().stream().anyMatch(key -> key.value().span().contains(test));
  }

  private static boolean namesAnOutput(Expr.ColumnRef ref, Relation.Project project) {
    String text = ref.span().text();
    String spelling = text.replace("\"", "");
    return ONE_NAME.matcher(text).matches()
        && project.columns().stream().anyMatch(output -> output.name().equalsIgnoreCase(spelling));
  }

  private static boolean isComputedAt(Span test, Column column, Origins origins) {
    Expr value = origins.definition(column);
    return value != null && value.span().contains(test);
  }

  private static Expr.@Nullable Call matchOf(Expr node) {
    // NOT SIMILAR TO is two nodes with one span.
    Expr match =
        node instanceof Expr.Not not && not.span().equals(not.operand().span())
            ? not.operand()
            : node;
    return match instanceof Expr.Call call
            && call.arguments().size() == 2
            && call.is(Builtin.SIMILAR_TO, Builtin.MATCHES, Builtin.NOT_MATCHES)
        ? call
        : null;
  }

  private static String like(Expr test, BlockShape shape, RuleContext context) {
    Expr.Call call = Objects.requireNonNull(matchOf(test));
    Expr text = call.arguments().get(0);
    // The padding of a CHAR counts in some matches and not in others, and citext ignores case.
    context.require(
        text.type().kind() == SqlType.Kind.VARCHAR && text.type().collation().isDeterministic(),
        "the text is not known to be a plain VARCHAR");
    context.require(
        context.facts().determinism().isRepeatable(text), "two copies of the text could differ");
    String operand = context.sql().expressions(shape).operand(text);
    List<String> tests = new ArrayList<>();
    for (String pattern : Objects.requireNonNull(patterns(call, context))) {
      tests.add(
          operand
              + " LIKE '"
              + pattern
              + "'"
              + (pattern.indexOf(LikePatterns.ESCAPE) < 0
                  ? ""
                  : " ESCAPE '" + LikePatterns.ESCAPE + "'"));
    }
    boolean negated = test instanceof Expr.Not != call.is(Builtin.NOT_MATCHES);
    String any = "(" + String.join(" OR ", tests) + ")";
    if (staysBehindLike(call, context)) {
      any =
          "("
              + any
              + " AND "
              + operand
              + " ~ "
              + context.sql().text(call.arguments().get(1).span())
              + ")";
    }
    return negated ? "(NOT " + any + ")" : any;
  }

  private static @Nullable List<String> patterns(Expr.Call call, RuleContext context) {
    String written = Literals.text(call.arguments().get(1));
    if (written == null) {
      return null;
    } else if (call.is(Builtin.SIMILAR_TO)) {
      return LikePatterns.ofSimilarTo(written);
    }
    List<String> patterns = LikePatterns.ofPosix(written);
    if (patterns != null && staysBehindLike(call, context)) {
      patterns = LikePatterns.anywhere(patterns);
    }
    if (patterns == null || context.percentSigns() == PercentSigns.PLAIN) {
      return patterns;
    }
    // A driver would take the start of '%smith%' for a parameter. To LIKE, %% means what % does.
    return written.contains("%")
        ? null
        : patterns.stream().map(like -> like.replace("%", "%%")).toList();
  }

  /** Amazon documents ^ and $ as the ends of a line, so there LIKE can only rule texts out. */
  private static boolean staysBehindLike(Expr.Call call, RuleContext context) {
    String written = Literals.text(call.arguments().get(1));
    List<String> patterns =
        written == null || call.is(Builtin.SIMILAR_TO) ? null : LikePatterns.ofPosix(written);
    return context.isColumnStore()
        && patterns != null
        && !patterns.equals(LikePatterns.anywhere(patterns));
  }

  private static boolean hasLikeInFront(Expr.Call call, List<Expr> roots, RuleContext context) {
    return staysBehindLike(call, context)
        && Exprs.all(Expr.Call.class, roots).stream()
            .anyMatch(
                like ->
                    like.is(Builtin.LIKE)
                        && Exprs.same(like.arguments().get(0), call.arguments().get(0))
                        && Objects.requireNonNull(patterns(call, context))
                            .get(0)
                            .equals(Literals.text(like.arguments().get(1))));
  }
}
