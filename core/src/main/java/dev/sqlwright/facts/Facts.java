package dev.sqlwright.facts;

import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.facts.block.Blocks;
import dev.sqlwright.facts.block.RepeatedSubqueries;
import dev.sqlwright.facts.condition.ConditionSize;
import dev.sqlwright.facts.expression.Determinism;
import dev.sqlwright.facts.expression.FallibleColumns;
import dev.sqlwright.facts.expression.Interchangeable;
import dev.sqlwright.facts.pushdown.Pushdown;
import dev.sqlwright.facts.pushdown.ReducingQueries;
import dev.sqlwright.facts.pushdown.Restrictions;
import dev.sqlwright.facts.relation.Duplicates;
import dev.sqlwright.facts.relation.NullableColumns;
import dev.sqlwright.facts.relation.Origins;
import dev.sqlwright.facts.relation.RequiredColumns;
import dev.sqlwright.facts.relation.UnreadValues;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The facts of one statement, each computed when first asked for. Not for sharing by threads. */
public final class Facts {
  private final BoundStatement statement;
  private final Dialect dialect;
  private @Nullable List<Relation> relations;
  private final Determinism determinism = new Determinism(this::relations);
  private @Nullable Blocks blocks;
  private @Nullable RepeatedSubqueries repeatedSubqueries;
  private @Nullable Duplicates duplicates;
  private @Nullable Origins origins;
  private @Nullable FallibleColumns fallibleColumns;
  private @Nullable ReducingQueries reducingQueries;
  private @Nullable SourceLocations locations;
  private @Nullable Restrictions restrictions;
  private @Nullable Restrictions copyableRestrictions;
  private @Nullable Restrictions restrictionsWithKeys;
  private @Nullable RequiredColumns requiredColumns;
  private @Nullable UnreadValues unreadValues;
  private @Nullable NullableColumns nullability;

  public Facts(BoundStatement statement, Dialect dialect) {
    this.statement = statement;
    this.dialect = dialect;
  }

  public BoundStatement statement() {
    return statement;
  }

  public Dialect dialect() {
    return dialect;
  }

  /** Every operator of the statement, inputs first. */
  public List<Relation> relations() {
    if (relations == null) {
      relations = Trees.all(statement);
    }
    return relations;
  }

  public Blocks blocks() {
    if (blocks == null) {
      blocks = new Blocks(statement, relations());
    }
    return blocks;
  }

  public RepeatedSubqueries repeatedSubqueries() {
    if (repeatedSubqueries == null) {
      repeatedSubqueries = new RepeatedSubqueries(relations());
    }
    return repeatedSubqueries;
  }

  public Determinism determinism() {
    return determinism;
  }

  public Duplicates duplicates() {
    if (duplicates == null) {
      duplicates = new Duplicates(statement, determinism);
    }
    return duplicates;
  }

  public Interchangeable interchangeable() {
    return Interchangeable.in(dialect);
  }

  public FallibleColumns fallibleColumns() {
    if (fallibleColumns == null) {
      fallibleColumns = new FallibleColumns(origins(), dialect);
    }
    return fallibleColumns;
  }

  public Origins origins() {
    if (origins == null) {
      origins = new Origins(relations());
    }
    return origins;
  }

  /** Which rows of each scan can matter, by the values that they hold. */
  public Restrictions restrictions() {
    if (restrictions == null) {
      restrictions = Pushdown.ofValues(this);
    }
    return restrictions;
  }

  /** The same, without the filters that are too large to copy into a stage. */
  public Restrictions copyableRestrictions() {
    if (copyableRestrictions == null) {
      copyableRestrictions =
          relations().stream()
                  .flatMap(relation -> Trees.expressions(relation).stream())
                  .anyMatch(ConditionSize::isTooLargeToCopy)
              ? Pushdown.ofCopyableValues(this)
              : restrictions();
    }
    return copyableRestrictions;
  }

  /** Those, and by the rows of other scans that they must match ({@link Expr.KeyIn}). */
  public Restrictions restrictionsWithKeys() {
    if (restrictionsWithKeys == null) {
      restrictionsWithKeys = Pushdown.withKeys(this);
    }
    return restrictionsWithKeys;
  }

  public ReducingQueries reducingQueries() {
    if (reducingQueries == null) {
      reducingQueries = new ReducingQueries(relations(), origins());
    }
    return reducingQueries;
  }

  public RequiredColumns requiredColumns() {
    if (requiredColumns == null) {
      requiredColumns = new RequiredColumns(this);
    }
    return requiredColumns;
  }

  public UnreadValues unreadValues() {
    if (unreadValues == null) {
      unreadValues = new UnreadValues(this);
    }
    return unreadValues;
  }

  public SourceLocations locations() {
    if (locations == null) {
      locations = new SourceLocations(statement);
    }
    return locations;
  }

  public NullableColumns nullability() {
    if (nullability == null) {
      nullability = new NullableColumns();
    }
    return nullability;
  }

  /** The expressions of all its operators and writes. */
  public List<Expr> expressions() {
    List<Expr> all = new ArrayList<>(statement.writtenExpressions());
    relations().forEach(relation -> all.addAll(Trees.expressions(relation)));
    return all;
  }
}
