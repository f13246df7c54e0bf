package dev.sqlwright.decompose;

import dev.sqlwright.api.decompose.JoinMovement;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.estimate.Movement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The joins whose movement the catalog says enough to predict. */
final class JoinMovements {
  private JoinMovements() {}

  static List<JoinMovement> ofOriginal(Subject subject) {
    return subject.hasKeys()
        ? of(
            Movement.of(subject.estimates, Map.of()),
            scan -> scan.table().name().toString(),
            List.of())
        : List.of();
  }

  /** {@code local} are the joins that a declared dependency keeps on their nodes. */
  static List<JoinMovement> of(
      List<Movement> movements, Function<Relation.Scan, String> nameOf, List<DependentJoin> local) {
    List<JoinMovement> joins = new ArrayList<>();
    for (Movement movement : movements) {
      Movement.Side outer = movement.outer();
      Movement.Side inner = movement.inner();
      List<String> tables = new ArrayList<>();
      for (Movement.Side side : List.of(inner, outer)) {
        if (side.scan() != null) {
          tables.add(nameOf.apply(side.scan()));
        }
      }
      if (PlanCost.isAmong(movement, local)) {
        String reason = "The declared dependency adds the distribution key to the join.";
        joins.add(
            new JoinMovement(
                outer.name(),
                inner.name(),
                tables,
                Movement.Label.DS_DIST_NONE.name(),
                0L,
                reason));
      } else if (movement.isKnown()) {
        Long bytes = outer.sized() && inner.sized() ? Math.round(movement.bytes()) : null;
        joins.add(
            new JoinMovement(
                outer.name(),
                inner.name(),
                tables,
                movement.label().name(),
                bytes,
                movement.reason()));
      }
    }
    return joins;
  }
}
