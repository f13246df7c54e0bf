package dev.sqlwright.dialect;

import java.util.Set;

/** Which arguments of date functions are bare words such as {@code day}, and so not columns. */
public final class DateParts {
  private static final Set<String> WORDS =
      Set.of(
          ("millennium millennia mil mils century centuries c cent cents decade decades dec decs"
                  + " epoch epoch_second epoch_millisecond epoch_microsecond epoch_nanosecond"
                  + " year years y yy yyy yyyy yr yrs isoyear yearofweek yearofweekiso"
                  + " quarter quarters q qtr qtrs month months mm mon mons"
                  + " week weeks w wk ww woy wy weekofyear isoweek weekiso"
                  + " day days d dd dayofmonth dayofweek dow dw weekday dayofweekiso isodow"
                  + " dayofyear doy dy yearday hour hours h hh hr hrs minute minutes m mi min mins"
                  + " second seconds s ss sec secs millisecond milliseconds ms msec msecs msecond"
                  + " mseconds millisec millisecs millisecon microsecond microseconds microsec"
                  + " microsecs usecond useconds us usec usecs nanosecond nanoseconds ns nsec"
                  + " timezone timezone_hour timezone_minute tzh tzm")
              .split(" "));

  private DateParts() {}

  /** Whether a word in lower case is a date part, or short for one. */
  public static boolean isWord(String word) {
    return WORDS.contains(word) || word.startsWith("sql_tsi_");
  }

  /** The index of the argument that may be a bare date part, or -1. */
  public static int argumentOf(String function, Dialect dialect) {
    if (dialect.has(Capability.TRAILING_DATE_PARTS)) {
      return switch (function) {
        case "date_trunc", "datetime_trunc", "timestamp_trunc", "time_trunc", "last_day" -> 1;
        case "date_diff", "datetime_diff", "timestamp_diff", "time_diff" -> 2;
        default -> -1;
      };
    }
    boolean leading = dialect.has(Capability.LEADING_DATE_PARTS);
    return switch (function) {
      case "dateadd", "datediff", "date_add", "date_diff", "datepart", "pgdate_part" -> 0;
      case "timestampadd", "timestampdiff", "timeadd", "timediff", "date_part" -> 0;
      case "date_trunc" -> leading ? 0 : -1;
      case "last_day" -> leading ? 1 : -1;
      default -> -1;
    };
  }
}
