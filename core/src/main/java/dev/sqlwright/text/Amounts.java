package dev.sqlwright.text;

/** Estimated quantities as people read them. */
public final class Amounts {
  private static final String[] BYTES = {" B", " KB", " MB", " GB", " TB", " PB", " EB"};
  private static final String[] COUNTS = {"", " thousand", " million", " billion", " trillion"};

  private Amounts() {}

  /** Such as "1.5 GB", in units of 1024. */
  public static String bytes(double bytes) {
    return scaled(bytes, 1024, BYTES);
  }

  /** Such as "40 million". */
  public static String count(double count) {
    return scaled(count, 1000, COUNTS);
  }

  private static String scaled(double amount, int step, String[] units) {
    double left = amount;
    int unit = 0;
    while (Math.rint(left) >= step && unit < units.length - 1) {
      left /= step;
      unit++;
    }
    long tenths = Math.round(left * 10);
    boolean whole = unit == 0 || tenths >= 100 || tenths % 10 == 0;
    return (whole ? Long.toString(Math.round(left)) : tenths / 10 + "." + tenths % 10)
        + units[unit];
  }
}
