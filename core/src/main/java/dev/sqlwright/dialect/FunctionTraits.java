package dev.sqlwright.dialect;

import java.util.EnumSet;
import java.util.Set;

/**
 * What analysis may assume of a function or operator, in every dialect that has it.
 *
 * @param known false for a function that may be anything, a user's aggregate included
 * @param strict a NULL in any argument gives NULL
 * @param canFail some value of an argument raises an error, such as a zero divisor. Overflow of
 *     {@code +}, {@code -} and {@code *} counts.
 */
public record FunctionTraits(
    boolean known,
    Kind kind,
    Volatility volatility,
    boolean strict,
    boolean canFail,
    Result result,
    Set<Property> properties) {

  /** The cautious answer. */
  public static final FunctionTraits UNKNOWN =
      new FunctionTraits(
          false, Kind.UNKNOWN, Volatility.UNKNOWN, false, true, Result.UNKNOWN, Set.of());

  FunctionTraits with(Property property) {
    Set<Property> more = EnumSet.of(property);
    more.addAll(properties);
    return new FunctionTraits(known, kind, volatility, strict, canFail, result, Set.copyOf(more));
  }

  public boolean mayAggregate() {
    return kind == Kind.AGGREGATE || kind == Kind.UNKNOWN;
  }

  public boolean mayReturnSet() {
    return kind == Kind.SET_RETURNING || kind == Kind.UNKNOWN;
  }

  /** Whether two calls with the same arguments, in one statement, may give two values. */
  public boolean mayBeVolatile() {
    return volatility == Volatility.VOLATILE || volatility == Volatility.UNKNOWN;
  }

  /** What holds of only a few functions. */
  public enum Property {
    /** An aggregate or window function whose result does not depend on the order of its rows. */
    ORDER_FREE,
    /** An aggregate that gives the same value however often each of its rows is repeated. */
    IGNORES_REPEATS,
    /** An aggregate that passes over the rows in which its argument is NULL. */
    SKIPS_NULLS,
    /** An aggregate that is 0 for no rows, and never NULL. */
    COUNTS,
    /** An aggregate or window function that fails on some arguments, such as a NULL key. */
    CHECKS_ARGUMENTS,
    /** A function that is called for what it changes, be its value read or not. */
    CHANGES_STATE,
    /** A clock that moves on between statements, but holds still within one. */
    STATEMENT_CLOCK
  }

  public enum Kind {
    SCALAR,
    /** Also a window function when OVER follows. */
    AGGREGATE,
    /** Only with OVER. */
    WINDOW,
    SET_RETURNING,
    /** Any of these. */
    UNKNOWN
  }

  /** From the safest to copy to the least. */
  public enum Volatility {
    /** The same arguments give the same result, under the same session settings. */
    IMMUTABLE,
    /** Holds still within one transaction, as CURRENT_DATE does. */
    STABLE,
    /** May change between statements or rows, as GETDATE and RANDOM do. */
    VOLATILE,
    UNKNOWN
  }

  /**
   * The family of the result. The binder gives the type, which hangs on the dialect and the
   * arguments.
   */
  public enum Result {
    BOOLEAN,
    INTEGER,
    FLOAT,
    TEXT,
    DATE,
    TIMESTAMP,
    /** The type of the first argument. */
    FIRST_ARGUMENT,
    /** The type that all the arguments have in common. */
    COMMON,
    UNKNOWN
  }
}
