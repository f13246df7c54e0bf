package dev.sqlwright.decompose.script;

import dev.sqlwright.api.decompose.DecomposeOptions;
import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.bound.Write;
import dev.sqlwright.decompose.analysis.Analysis;
import dev.sqlwright.decompose.analysis.Enclosure;
import dev.sqlwright.decompose.analysis.ExpandedViews;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.facts.relation.PlanDependence;
import dev.sqlwright.rewrite.Draft;
import dev.sqlwright.sql.FreshNames;
import dev.sqlwright.text.Span;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Stages one draft. Both {@code decompose} and {@code optimize} come in here. */
public final class Stager {
  private static final Pattern RETURNING =
      Pattern.compile("\\breturning\\b", Pattern.CASE_INSENSITIVE);

  private static final Pattern PREPARE = Pattern.compile("prepare\\b", Pattern.CASE_INSENSITIVE);

  /** The few stages of one script could change little in a statement with more. */
  private static final int MOST_SCANS = 10_000;

  private final DecomposeOptions options;
  private final Transactions.State surrounding;
  private final FreshNames taken;
  private final int mostTrials;

  /**
   * @param surrounding the transaction that the input puts around the statement
   * @param taken the names that the script has for other temp tables
   * @param mostTrials how many plans may be written and priced to choose among the stages
   */
  public Stager(
      DecomposeOptions options, Transactions.State surrounding, FreshNames taken, int mostTrials) {
    this.options = options;
    this.surrounding = surrounding;
    this.taken = taken;
    this.mostTrials = mostTrials;
  }

  /** Whether it is a query, or only stores or unloads the rows of one. */
  public static boolean isQuery(BoundStatement statement) {
    List<Write> writes = statement.writes();
    return statement.query() != null
        && switch (statement.kind()) {
          case QUERY -> writes.isEmpty();
          case EXPORT -> writes.isEmpty() && statement.verb().equals("UNLOAD");
          case WRITE ->
              writes.size() == 1
                  && !isInCte(writes.get(0), statement)
                  && (writes.get(0).kind() == Write.Kind.INSERT
                      || writes.get(0).kind() == Write.Kind.CREATE_TABLE);
          case HIDDEN, OTHER -> false;
        };
  }

  /** Such a CTE runs once and in full, whether or not the query reads it. */
  private static boolean isInCte(Write write, BoundStatement statement) {
    return statement.definitions().stream().anyMatch(cte -> cte.span().contains(write.span()));
  }

  /** Whether it is an UPDATE, DELETE or MERGE of one table. */
  public static boolean isRowChange(BoundStatement statement) {
    return statement.kind() == BoundStatement.Kind.WRITE
        && statement.query() == null
        && statement.writes().size() == 1
        && switch (statement.writes().get(0).kind()) {
          case UPDATE, DELETE, MERGE, MERGE_INSERT -> true;
          default -> false;
        };
  }

  /** Why such a statement can have no stage where it stands; null when it can. */
  public static @Nullable String obstacle(Facts facts, Transactions.State transaction) {
    BoundStatement statement = facts.statement();

    Span whole = statement.span();
    if (transaction == Transactions.State.READ_ONLY) {
      return "a read-only transaction cannot make a temp table";
    } else if (transaction == Transactions.State.TWO_PHASE) {
      return "a transaction that has used a temp table cannot be prepared";
    } else if (PREPARE.matcher(whole.text()).lookingAt()) {
      return "a prepared statement runs later, when the tables may have changed";
    } else if (Trees.only(Relation.Scan.class, facts.relations()).size() > MOST_SCANS) {
      return "it has more than " + MOST_SCANS + " reads of tables";

    } else if (!statement.unbound().isEmpty()) {
      return "we cannot tell what a stage would do to the names in: "
          + statement.unbound().get(0).excerpt(60);
    }
    String planDependence = PlanDependence.reason(facts.relations());
    if (planDependence != null) {
      return planDependence;
    }
    if (statement.query() == null) {
      // Its RETURNING can read any column of any of its tables.
      return RETURNING.matcher(whole.text()).find()
          ? "we cannot tell what its RETURNING reads"
          : null;
    }
    Span query = statement.query().span();
    boolean sharesCtes =
        statement.definitions().stream()
            .anyMatch(cte -> whole.contains(cte.span()) && !query.contains(cte.span()));
    // RETURNING is not bound, so we cannot tell what it reads of them.
    return sharesCtes
            && (!statement.writes().stream().allMatch(write -> write.branches().isEmpty())
                || RETURNING
                    .matcher(new Span(whole.source(), query.end(), whole.end()).text())
                    .find())
        ? "the clauses after its query can read its CTEs"
        : null;
  }

  /**
   * Throws a {@link Refusal} if the script fails the self-check.
   *
   * @param rules what to do to the draft first, once its views are expanded. It may be called
   *     twice.
   */
  public StagedScript stage(Draft draft, UnaryOperator<Draft> rules) {
    return withNeededViews(draft, rules, StageSelection::choose);
  }

  /** For a draft that has an {@link #obstacle}, so that nothing need be planned. */
  public StagedScript skip(Draft draft, UnaryOperator<Draft> rules) {
    return withNeededViews(draft, rules, StageSelection::unplanned);
  }

  /** With no stage, but a plan that tells which filters reach each table. */
  public StagedScript leave(Draft draft, UnaryOperator<Draft> rules) {
    return withNeededViews(draft, rules, StageSelection::none);
  }

  private Enclosure enclosure(Draft draft) {
    if (surrounding == Transactions.State.ONE_SNAPSHOT) {
      return Enclosure.AUTHORS_TRANSACTION;
    }
    return options.transaction()
            && surrounding == Transactions.State.NONE
            && !Transactions.writesExternal(draft.facts().statement())
        ? Enclosure.OWN_TRANSACTION
        : Enclosure.NONE;
  }

  private StagedScript withNeededViews(
      Draft draft, UnaryOperator<Draft> rules, Function<StageSelection, StagedScript> choice) {
    Function<ExpandedViews, StagedScript> staging =
        views ->
            choice.apply(
                new StageSelection(
                    new Analysis(rules.apply(views.draft()), views, options, enclosure(draft)),
                    taken,
                    mostTrials));
    ExpandedViews all = ExpandedViews.all(draft);
    StagedScript script = staging.apply(all);
    ExpandedViews needed = all.needed(script.draft(), script.plan().places());
    return needed == all ? script : staging.apply(needed);
  }
}
