package dev.sqlwright.warehouse.verify.script;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The units of date arithmetic, under all the names that Redshift gives them. */
public enum DateUnit {
  MILLENNIUM(12_000, 0, "millennia mil mils"),
  CENTURY(1200, 0, "centuries c cent cents"),
  DECADE(120, 0, "decades dec decs"),
  YEAR(12, 0, "years y yr yrs yy yyyy"),
  QUARTER(3, 0, "quarters q qtr qtrs"),
  MONTH(1, 0, "months mon mons mm"),
  WEEK(0, 604_800, "weeks w wk"),
  DAY(0, 86_400, "days d dd"),
  HOUR(0, 3600, "hours h hr hrs hh"),
  MINUTE(0, 60, "minutes m min mins mi"),
  SECOND(0, 1, "seconds s sec secs ss"),
  MILLISECOND(0, 0, "milliseconds ms msec msecs msecond mseconds millisec millisecs millisecon"),
  MICROSECOND(0, 0, "microseconds microsec microsecs usecond useconds us usec usecs"),
  DOW(0, 86_400, "dayofweek dw weekday"),
  DOY(0, 86_400, "dayofyear dy yearday"),
  ISODOW(0, 0, "isodow"),
  ISOYEAR(0, 0, "isoyear"),
  EPOCH(0, 0, "epoch");

  private final int months;
  private final int seconds;
  private final String otherNames;

  DateUnit(int months, int seconds, String otherNames) {
    this.months = months;
    this.seconds = seconds;
    this.otherNames = " " + otherNames + " ";
  }

  public static @Nullable DateUnit named(String word) {
    String lower = word.strip().toLowerCase(Locale.ROOT);
    for (DateUnit unit : values()) {
      if (unit.word().equals(lower) || unit.otherNames.contains(" " + lower + " ")) {
        return unit;
      }
    }
    return null;
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Its length in months; 0 for a week or less. */
  public int months() {
    return months;
  }

  /** Its length in whole seconds; 0 for a month or more. */
  public int seconds() {
    return seconds;
  }
}
