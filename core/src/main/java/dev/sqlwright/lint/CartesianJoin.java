package dev.sqlwright.lint;

import dev.sqlwright.api.lint.RuleDoc;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.config.Severity;
import java.util.ArrayList;
import java.util.List;

final class CartesianJoin implements Rule {
  private static final RuleDoc DOC =
      new RuleDoc(
          "cartesian-join",
          Severity.HIGH,
          "Tables that no condition connects.",
          """
          Every row of one is paired with every row of the other, which multiplies both the work
          and every sum. A comma join that WHERE ties together is fine, as are an UNNEST, a
          lateral subquery, a list of constants and a side that provably has one row. So is a
          written CROSS JOIN with a side that was grouped, made distinct or limited first, which
          is how a grid of dates and keys is built.\
          """,
          "SELECT o.id, c.name FROM orders o, customers c",
          "SELECT o.id, c.name FROM orders o JOIN customers c ON c.id = o.customer_id");

  @Override
  public RuleDoc doc() {
    return DOC;
  }

  @Override
  public void check(Inspection inspection) {
    List<FromClause> clauses = inspection.fromClauses();
    if (clauses.isEmpty()) {
      return;
    }
    SmallSides small = new SmallSides(inspection);
    OuterFilters above = new OuterFilters(inspection);
    for (FromClause from : clauses) {
      List<Relation> large = new ArrayList<>();
      for (Relation item : from.items()) {
        if (!small.isHarmless(item) && !(from.isCrossJoined(item) && small.isSummary(item))) {
          large.add(item);
        }
      }
      if (large.size() > 1) {
        report(inspection, from, large, above);
      }
    }
  }

  private static void report(
      Inspection inspection, FromClause from, List<Relation> large, OuterFilters above) {
    Connections connections = new Connections(from);
    Relation first = large.get(0);
    for (Relation item : large) {
      if (!connections.connects(first, item)) {
        connections.addConditionsAbove(above);
      }
      if (!connections.connects(first, item)) {
        inspection.report(
            item.span(),
            "no condition connects " + Inspection.nameOf(item) + " to " + Inspection.nameOf(first),
            "join them on their keys; as written, each row of one is paired with every row of the other",
            Inspection.nameOf(first));
        connections.connect(first, item);
      }
    }
  }
}
