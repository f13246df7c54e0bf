package dev.sqlwright.rewrite;

import dev.sqlwright.bound.Definition;
import dev.sqlwright.facts.relation.PlanDependence;
import dev.sqlwright.sql.Edit;
import dev.sqlwright.sql.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A beam search over drafts. Its budget counts characters bound, not time, so every machine gives
 * the same answer.
 */
public final class Search {
  /** How the reason begins when a patch was refused for a fault of its rule. */
  public static final String FAILED_CHECK = "the rewritten text failed our own check: ";

  /** Rules compare blocks with each other, and the budget would try few of their patches anyway. */
  public static final int MOST_BLOCKS = 1_000;

  private static final int BEAM_WIDTH = 3;
  private static final int CHARACTER_BUDGET = 600_000;

  /** Each draft counts as at least this long, for what it costs apart from its text. */
  private static final int SHORTEST_DRAFT = 2_000;

  /** Each step is a risk and a thing to read, so it must earn this factor. */
  private static final double STEP_PENALTY = 1.03;

  /** Each further rule must earn this on top. */
  private static final double RULE_PENALTY = 1.06;

  /**
   * A step that gains nothing may open the way for one that does; this many may follow each other.
   */
  private static final int PATIENCE = 2;

  private static final double WORST_DETOUR = 1.5;

  /** The same for a rule that {@linkplain Rewrite#preparesOtherRules prepares others}. */
  private static final double WORST_PREPARATION = 6;

  /** With more proposals than this, the search takes the first few that gain, and moves on. */
  private static final int MANY_PROPOSALS = 24;

  /**
   * What a search found.
   *
   * @param drafts every text that passed the self-check, the best first; the original is one
   * @param declined refusals, and patches that need a key, for the original
   */
  public record Outcome(List<Draft> drafts, List<Proposal> declined) {
    public Draft best() {
      return drafts.get(0);
    }
  }

  /**
   * @param record the best score on the way to it
   * @param idleSteps how many steps ago that was
   */
  private record Node(Draft draft, double record, int idleSteps) {}

  private final List<Rewrite> rules;
  private final Preconditions preconditions;
  private final List<Draft> drafts = new ArrayList<>();
  private final List<Proposal> declined = new ArrayList<>();
  private final Set<String> texts = new HashSet<>();

  /**
   * Steps that lost. One that comes up again in a later draft, with the same text, is not tried.
   */
  private final Set<String> losses = new HashSet<>();

  private final Map<String, Rewrite> byName = new HashMap<>();

  private long budget = CHARACTER_BUDGET;

  private Search(List<Rewrite> rules, Preconditions preconditions) {
    this.rules = rules;
    this.preconditions = preconditions;
    rules.forEach(rule -> byName.put(rule.doc().name(), rule));
  }

  private Rewrite ruleOf(Proposal.Apply step) {
    return Objects.requireNonNull(byName.get(step.rule()));
  }

  public static Outcome from(Draft original, List<Rewrite> rules, Preconditions preconditions) {
    return new Search(rules, preconditions).run(original);
  }

  /** Whether rules can trust what they see of the draft. */
  public static boolean canRewrite(Draft draft) {
    // A correlated CTE reads outer columns from a place that no block shows.
    return draft.facts().statement().unresolved().isEmpty()
        && draft.facts().statement().unbound().isEmpty()
        && draft.facts().statement().definitions().stream().noneMatch(Definition::correlated)
        && PlanDependence.reason(draft.facts().relations()) == null;
  }

  public static boolean isTooLarge(Draft draft) {
    return draft.facts().statement().blocks().size() > MOST_BLOCKS;
  }

  private Outcome run(Draft original) {
    drafts.add(original);
    texts.add(original.source().text());
    List<Node> beam =
        canRewrite(original) && !isTooLarge(original)
            ? List.of(new Node(original, score(original), 0))
            : List.of();
    while (!beam.isEmpty() && budget > 0) {
      List<Node> next = new ArrayList<>();
      for (Node node : beam) {
        if (expand(node, next, Set.of()) > MANY_PROPOSALS) {
          break;
        }
      }
      next.sort(Comparator.comparingDouble(node -> score(node.draft())));
      // The same steps in another order give another text at the same price.
      Set<Float> prices = new HashSet<>();
      next.removeIf(node -> node.idleSteps() == 0 && !prices.add((float) node.draft().work()));
      beam = next.subList(0, Math.min(BEAM_WIDTH, next.size()));
    }
    drafts.sort(Comparator.comparingDouble(Search::score));
    return new Outcome(drafts, declined);
  }

  private static double score(Draft draft) {
    double score = draft.work();
    Set<String> rules = new HashSet<>();
    for (Proposal.Apply step : draft.trail()) {
      score *= rules.add(step.rule()) ? STEP_PENALTY * RULE_PENALTY : STEP_PENALTY;
    }
    return score;
  }

  /**
   * Adds the node's promising children, and returns how many steps were proposed.
   *
   * @param seen if its last step only revealed text, the steps that were possible without that
   */
  private int expand(Node node, List<Node> children, Set<String> seen) {
    Draft draft = node.draft();
    List<Proposal.Apply> steps = new ArrayList<>();
    for (Proposal proposal :
        RuleContext.proposals(
            draft,
            rules,
            preconditions,
            span -> (node.idleSteps() == 0 && seen.isEmpty()) || draft.justChanged(span))) {
      if (proposal instanceof Proposal.Apply step) {
        if (seen.isEmpty() || !seen.contains(placed(step))) {
          steps.add(step);
        }
      } else if (draft.trail().isEmpty()) {
        declined.add(proposal);
      }
    }
    int gains = 0;
    for (Proposal.Apply step : steps) {
      if (ruleOf(step).onlyRevealsText()) {
        lookThrough(node, step, steps, seen, children);
        continue;
      }
      Draft child = tryStep(draft, step);
      if (child == null) {
        continue;
      }
      double score = score(child);
      if (score < node.record()) {
        children.add(new Node(child, score, 0));
        gains++;
      } else if (node.idleSteps() < PATIENCE
          && score
              < node.record()
                  * (ruleOf(step).preparesOtherRules() ? WORST_PREPARATION : WORST_DETOUR)) {
        children.add(new Node(child, node.record(), node.idleSteps() + 1));
      }
      if (steps.size() > MANY_PROPOSALS && gains >= BEAM_WIDTH) {
        break;
      }
    }
    return steps.size();
  }

  /**
   * A step that only reveals text takes no place in the beam, where the views of a query would
   * crowd each other out. What it makes possible is tried at once, to any depth.
   */
  private void lookThrough(
      Node node,
      Proposal.Apply step,
      List<Proposal.Apply> siblings,
      Set<String> seen,
      List<Node> children) {
    Draft revealed = losses.contains(placed(step)) ? null : tryStep(node.draft(), step);
    if (revealed == null) {
      return;
    }
    Set<String> possible = new HashSet<>(seen);
    siblings.forEach(sibling -> possible.add(placed(sibling)));
    int before = children.size();
    expand(
        new Node(revealed, Math.min(node.record(), score(revealed)), node.idleSteps()),
        children,
        possible);
    if (children.size() == before) {
      losses.add(placed(step));
    }
  }

  private @Nullable Draft tryStep(Draft draft, Proposal.Apply step) {
    String signature = signature(step);
    if (budget <= 0 || losses.contains(signature)) {
      return null;
    }
    budget -= Math.max(SHORTEST_DRAFT, draft.source().text().length());
    try {
      Draft child = draft.after(step);
      if (!ruleOf(step).tookEffect(child)) {
        losses.add(signature);
        return null;
      }
      if (child.work() > draft.work() * STEP_PENALTY) {
        losses.add(signature);
      }
      if (!texts.add(child.source().text())) {
        return null;
      }
      if (!ruleOf(step).onlyRevealsText()) {
        drafts.add(child);
      }
      return child;
    } catch (Refusal refusal) {
      losses.add(signature);
      declined.add(new Proposal.Refused(step.rule(), step.span(), refusal.reason()));
      return null;
    }
  }

  private static String placed(Proposal.Apply step) {
    return step.span().source().writtenOffset(step.span().start()) + signature(step);
  }

  private static String signature(Proposal.Apply step) {
    StringBuilder signature = new StringBuilder(step.rule());
    for (Edit edit : step.patch().edits()) {
      signature.append('\0').append(edit.span().text()).append('\0').append(edit.text());
    }
    return signature.toString();
  }
}
