package dev.sqlwright.config;

import java.util.Map;
import java.util.Set;

/** Lint rules, by name, that are switched off or given another severity. */
public record RuleSettings(Set<String> disabled, Map<String, Severity> severities) {
  public static final RuleSettings DEFAULT = new RuleSettings(Set.of(), Map.of());

  public RuleSettings {
    disabled = Set.copyOf(disabled);
    severities = Map.copyOf(severities);
  }
}
