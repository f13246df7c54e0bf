package dev.sqlwright.catalog;

import java.util.List;
import java.util.Locale;

/**
 * A data type in any dialect.
 *
 * @param name the type as written, in lower case, with its arguments
 * @param size the declared length or precision; 0 when none is declared
 * @param fields a struct's fields, an array's one element, or a map's key and value
 */
public record SqlType(Kind kind, String name, int size, int scale, List<Field> fields) {
  public static final SqlType UNKNOWN = of(Kind.UNKNOWN);

  public enum Kind {
    BOOLEAN,
    SMALLINT,
    INTEGER,
    BIGINT,
    DECIMAL,
    REAL,
    DOUBLE,
    CHAR,
    VARCHAR,
    BINARY,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    INTERVAL,
    /** SUPER, JSON and VARIANT. */
    DOCUMENT,
    ARRAY,
    STRUCT,
    MAP,
    /** A named type that none of the others describes, such as GEOMETRY. */
    OTHER,
    UNKNOWN
  }

  public record Field(String name, SqlType type) {}

  public static SqlType of(Kind kind) {
    return new SqlType(kind, kind.name().toLowerCase(Locale.ROOT), 0, 0, List.of());
  }

  public boolean isInteger() {
    return kind == Kind.SMALLINT || kind == Kind.INTEGER || kind == Kind.BIGINT;
  }

  public boolean isExactNumber() {
    return isInteger() || kind == Kind.DECIMAL;
  }

  public boolean isNumber() {
    return isExactNumber() || kind == Kind.REAL || kind == Kind.DOUBLE;
  }

  public boolean isText() {
    return kind == Kind.CHAR || kind == Kind.VARCHAR;
  }

  public boolean isDateOrTimestamp() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
  }
}
