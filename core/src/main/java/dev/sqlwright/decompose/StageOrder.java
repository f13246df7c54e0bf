package dev.sqlwright.decompose;

import dev.sqlwright.api.decompose.Stage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts each stage after those that it reads, and otherwise keeps their order. */
final class StageOrder {
  private final Map<String, Stage> waiting = new HashMap<>();
  private final List<Stage> ordered = new ArrayList<>();

  private StageOrder() {}

  static List<Stage> of(List<Stage> stages) {
    StageOrder order = new StageOrder();
    stages.forEach(stage -> order.waiting.put(stage.name(), stage));
    stages.forEach(stage -> order.add(stage.name()));
    return List.copyOf(order.ordered);
  }

  private void add(String name) {
    Stage stage = waiting.remove(name);
    if (stage != null) {
      stage.sources().forEach(this::add);
      ordered.add(stage);
    }
  }
}
