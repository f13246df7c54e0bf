package dev.sqlwright.decompose;

import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.TableReference;
import dev.sqlwright.text.Edits;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a query twice, for the rows of one table that have a key and for those whose key is NULL. An
 * equality on the key then loses nothing in the first half, and the second half does without it.
 *
 * @param scan the table whose rows are split
 * @param otherKey the key of the table that it joins, as SQL
 */
record NullKeySplit(Relation.Scan scan, Column key, String otherKey) {

  /** Possible when each row of the result comes from rows with one value of the key. */
  static @Nullable NullKeySplit of(
      Subject subject, Relation.Scan scan, Column key, Relation.Scan other) {
    BoundStatement statement = subject.facts.statement();
    Query query = Objects.requireNonNull(statement.query());
    boolean possible =
        query.span().text().regionMatches(true, 0, "select", 0, 6)
            && statement.writes().stream().noneMatch(write -> query.span().contains(write.span()))
            && subject.copying.isRepeatable(subject.facts.relations())
            && subject.isReplaceable(scan)
            && !scan.table().external()
            && !other.table().external()
            && scan.reference().qualifiers().isEmpty()
            && keepsApart(query.root(), scan, key);
    String otherKey =
        subject.spellings.of(other.reference().exposedName())
            + "."
            + subject.spellings.of(key.name());
    return possible ? new NullKeySplit(scan, key, otherKey) : null;
  }

  private static boolean keepsApart(Relation relation, Relation.Scan scan, Column key) {
    if (relation instanceof Relation.Join join) {
      Relation.Join.Kind kind = join.kind();
      boolean inner = kind == Relation.Join.Kind.INNER;
      return !join.opaque()
          && (((inner || kind == Relation.Join.Kind.LEFT) && keepsApart(join.left(), scan, key))
              || ((inner || kind == Relation.Join.Kind.RIGHT)
                  && keepsApart(join.right(), scan, key)));
    } else if (relation instanceof Relation.Aggregate aggregate) {
      return aggregate.sets().isEmpty()
          && aggregate.keys().stream().anyMatch(group -> Exprs.asColumn(group.value()) == key)
          && keepsApart(aggregate.input(), scan, key);
    } else if (relation instanceof Relation.Project || relation instanceof Relation.Filter) {
      return keepsApart(((Relation.Unary) relation).input(), scan, key);
    }
    return relation == scan;
  }

  /** Makes the query read only the rows whose key passes the test. */
  void restrict(Subject subject, Edits edits, String test) {
    TableReference reference = scan.reference();
    String rows =
        "(SELECT * FROM "
            + subject.tableSql(scan)
            + " WHERE "
            + subject.spellings.of(key.name())
            + " "
            + test
            + ")";
    String alias =
        reference.alias() == null ? " AS " + subject.spellings.of(reference.exposedName()) : "";
    edits.replace(reference.span(), rows + alias);
  }
}
