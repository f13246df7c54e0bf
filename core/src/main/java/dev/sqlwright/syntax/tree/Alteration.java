package dev.sqlwright.syntax.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One action of ALTER TABLE or ALTER VIEW. Actions that no analysis needs are left out. */
public sealed interface Alteration {
  /** The new name may leave out the schema. */
  record RenameTo(Name name) implements Alteration {}

  record SetSchema(Identifier schema) implements Alteration {}

  /** Moves the rows of another table here: APPEND FROM, EXCHANGE or ATTACH PARTITION. */
  record AppendFrom(Name table) implements Alteration {}

  record SwapWith(Name table) implements Alteration {}

  /** INHERIT or NO INHERIT. */
  record ChangeParent(Name parent) implements Alteration {}

  record AddColumn(TableDefinition.Column column) implements Alteration {}

  record DropColumn(Identifier column) implements Alteration {}

  record RenameColumn(Identifier from, Identifier to) implements Alteration {}

  record SetType(Identifier column, DataType type, @Nullable String collation)
      implements Alteration {}

  record SetNotNull(Identifier column, boolean notNull) implements Alteration {}

  record AddKey(TableDefinition.Key key) implements Alteration {}

  record DropConstraint(Identifier name) implements Alteration {}

  /** The style is {@code auto}, {@code even}, {@code all} or {@code key}. */
  record SetDistribution(String style, @Nullable Identifier key) implements Alteration {}

  /** No columns for AUTO and NONE. */
  record SetSortKeys(List<Identifier> columns) implements Alteration {}

  record RowLevelSecurity(boolean on) implements Alteration {}
}
