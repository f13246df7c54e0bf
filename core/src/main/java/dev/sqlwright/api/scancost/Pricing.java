package dev.sqlwright.api.scancost;

import java.util.Locale;

/** A service that bills by the bytes scanned. */
public enum Pricing {
  BIGQUERY("BigQuery on-demand", 6.25),
  ATHENA("Athena", 5),
  SPECTRUM("Redshift Spectrum", 5);

  private final String title;
  private final double listPrice;

  Pricing(String title, double listPrice) {
    this.title = title;
    this.listPrice = listPrice;
  }

  public String title() {
    return title;
  }

  /** Dollars per TiB in the cheapest region. */
  public double listPrice() {
    return listPrice;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
