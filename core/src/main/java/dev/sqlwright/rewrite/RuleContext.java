package dev.sqlwright.rewrite;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.catalog.Table;
import dev.sqlwright.config.Dependency;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.estimate.PricedStatement;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.facts.block.SidedComparison;
import dev.sqlwright.facts.expression.Determinism;
import dev.sqlwright.facts.expression.Interchangeable;
import dev.sqlwright.facts.relation.UniqueKeys;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.sql.SqlWriter;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a rule is given of one draft, and where it leaves its proposals. */
public final class RuleContext {
  private final Draft draft;
  private final SqlWriter sql;
  private final Preconditions preconditions;
  private final List<Proposal> proposals = new ArrayList<>();
  private final List<Definition> recursions;
  private String rule = "";

  private RuleContext(Draft draft, Preconditions preconditions) {
    this.draft = draft;
    this.sql = draft.writer();
    this.preconditions = preconditions;
    recursions =
        draft.facts().statement().definitions().stream().filter(Definition::recursive).toList();
  }

  /** What the rules propose for the parts of the draft that pass {@code wanted}. */
  public static List<Proposal> proposals(
      Draft draft, List<Rewrite> rules, Preconditions preconditions, Predicate<Span> wanted) {
    RuleContext context = new RuleContext(draft, preconditions);
    Facts facts = draft.facts();
    List<BlockShape> shapes = context.shapes(wanted);
    List<Relation> relations = new ArrayList<>(facts.relations());
    relations.removeIf(
        relation ->
            !context.isEditable(relation, relation.span()) || !wanted.test(relation.span()));
    for (Rewrite rewrite : rules) {
      context.rule = rewrite.doc().name();
      for (BlockShape shape : shapes) {
        rewrite.propose(shape, context);
      }
      for (Relation relation : relations) {
        rewrite.propose(relation, context);
      }
    }
    return context.proposals;
  }

  /** Shows an analysis each block that a rule would be shown. */
  public static void forEachShape(Draft draft, BiConsumer<BlockShape, RuleContext> analysis) {
    RuleContext context = new RuleContext(draft, Preconditions.ENFORCED);
    context.shapes(span -> true).forEach(shape -> analysis.accept(shape, context));
  }

  private List<BlockShape> shapes(Predicate<Span> wanted) {
    List<BlockShape> shapes = new ArrayList<>();
    for (Block block : facts().statement().blocks()) {
      BlockShape shape =
          isEditable(block.root(), block.span()) && wanted.test(block.span())
              ? facts().blocks().shape(block)
              : null;
      if (shape != null) {
        shapes.add(shape);
      }
    }
    return shapes;
  }

  /** Whether it runs, and stands in the statement's own text: not in a view, nor in a recursion. */
  public boolean isEditable(Relation relation, Span span) {
    for (Definition definition : recursions) {
      if (definition.span().contains(span)) {
        return false;
      }
    }
    return draft.owns(span)
        && !facts().repeatedSubqueries().hold(span)
        && facts().requiredColumns().isEvaluated(relation);
  }

  public Facts facts() {
    return draft.facts();
  }

  public SqlWriter sql() {
    return sql;
  }

  /** For leaving out attempts that cannot pay. No proof rests on it. */
  public PricedStatement estimates() {
    return draft.priced();
  }

  /** The keys that the query proves, the engine enforces or the user declares. */
  public UniqueKeys keys() {
    return draft.keys();
  }

  /** What the user promises of the columns of several tables. */
  public List<Dependency> dependencies() {
    return draft.setting().settings().dependencies();
  }

  public PercentSigns percentSigns() {
    return draft.setting().percentSigns();
  }

  /** Whether the user promises that all sessions have the same time zone. */
  public boolean hasOneTimeZone() {
    return draft.setting().settings().cluster().oneTimeZone();
  }

  /** Makes one attempt, which ends without a patch at the first precondition that fails. */
  public void attempt(Span span, String message, Supplier<Patch> patch) {
    attempt(span, () -> new Proposal.Apply(rule, span, message, patch.get()));
  }

  /** The same, where null means that there is nothing to propose. */
  public void attemptIfAny(Span span, String message, Supplier<@Nullable Patch> patch) {
    attempt(
        span,
        () -> {
          Patch found = patch.get();
          return found == null ? null : new Proposal.Apply(rule, span, message, found);
        });
  }

  /** An attempt whose patch is only priced, to tell the user what declaring a key would gain. */
  public void attemptWithKey(Span span, Table table, List<String> columns, Supplier<Patch> patch) {
    attempt(span, () -> new Proposal.NeedsKey(rule, span, patch.get(), table, columns));
  }

  private void attempt(Span span, Supplier<@Nullable Proposal> proposal) {
    sql.startPatch();
    try {
      Proposal made = proposal.get();
      if (made != null) {
        proposals.add(made);
      }
    } catch (Refusal refusal) {
      proposals.add(new Proposal.Refused(rule, span, refusal.reason()));
    }
  }

  /** A precondition of the attempt under way; {@code otherwise} says why it is refused. */
  public void require(boolean holds, String otherwise) {
    if (!allows(holds, otherwise)) {
      throw new Refusal(otherwise);
    }
  }

  /** A precondition that fails too often to be worth a word to the user: no attempt is made. */
  public boolean allows(boolean holds, String otherwise) {
    return preconditions.allow(rule, otherwise, holds);
  }

  /** Whether the rule may repeat rows of the block's joins, or drop repeats. */
  public boolean allowsOtherRepeats(BlockShape shape) {
    return allows(
        facts().duplicates().areIgnored(shape.block().rows()), "repeated rows count here");
  }

  /** The block's inputs and terms may be evaluated in another order, and for other rows. */
  public void requireMovable(BlockShape shape) {
    require(
        facts().determinism().isMovable(shape.block().rows()),
        "its joins or filters call a function that is volatile, or that we do not know");
  }

  /** These inputs and terms may be written twice. */
  public void requireRepeatable(Collection<Block.Input> inputs, Collection<BlockShape.Term> terms) {
    Determinism determinism = facts().determinism();
    require(
        inputs.stream().allMatch(input -> determinism.isRepeatable(input.relation()))
            && terms.stream().allMatch(term -> determinism.isRepeatable(term.expr())),
        "two copies of one of its parts could give different rows, as under LIMIT");
  }

  /** The expression may be evaluated for rows that the original drops before it gets there. */
  public void requireCannotFail(Expr expr) {
    require(
        !facts().fallibleColumns().canFail(expr),
        "an expression could fail on rows that the original never gives it");
  }

  /** Grouping or sorting by one side must tell apart exactly what the comparison does. */
  public void requireComparesAlike(SidedComparison comparison) {
    require(
        Interchangeable.comparesAlike(comparison.own().type(), comparison.other().type()),
        "the two sides of a comparison are not known to have like types");
  }

  /** With one node, a column store skips blocks by the keys of a join without being told. */
  public boolean isOneNodeColumnStore() {
    return isColumnStore() && draft.setting().settings().cluster().nodes() == 1;
  }

  public boolean isColumnStore() {
    return facts().dialect().has(Capability.DISTRIBUTION_KEYS);
  }
}
