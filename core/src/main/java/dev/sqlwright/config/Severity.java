package dev.sqlwright.config;

import java.util.Locale;

/** How much a finding matters, from least to most. */
public enum Severity {
  LOW,
  MEDIUM,
  HIGH;

  public boolean atLeast(Severity other) {
    return compareTo(other) >= 0;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
