package dev.sqlwright.catalog;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A data type in any dialect.
 *
 * @param name the type as written, in lower case, with its arguments
 * @param size the declared length or precision; 0 when none is declared
 * @param fields a struct's fields, an array's one element, or a map's key and value
 * @param fixedScale whether every value of a decimal has exactly {@code scale} places. That is so
 *     when it declares a precision, and for sums and products of those that do.
 */
public record SqlType(
    Kind kind,
    String name,
    int size,
    int scale,
    List<Field> fields,
    boolean fixedScale,
    Collation collation) {
  public static final SqlType UNKNOWN = of(Kind.UNKNOWN);

  private static final Set<String> UNSORTABLE =
      Set.of("box", "circle", "line", "lseg", "path", "xid", "cid", "aclitem");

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

  /** A type as it is declared, without a collation. */
  public SqlType(Kind kind, String name, int size, int scale, List<Field> fields) {
    this(kind, name, size, scale, fields, kind == Kind.DECIMAL && size > 0, Collation.DEFAULT);
  }

  /** A computed decimal, whose precision is not known. */
  public static SqlType decimalOfScale(int scale) {
    return new SqlType(
        Kind.DECIMAL, "decimal", 0, Math.max(scale, 0), List.of(), scale >= 0, Collation.DEFAULT);
  }

  public static SqlType of(Kind kind) {
    return new SqlType(kind, kind.name().toLowerCase(Locale.ROOT), 0, 0, List.of());
  }

  public SqlType withCollation(Collation changed) {
    return changed.name().equals(collation.name())
        ? this
        : new SqlType(kind, name, size, scale, fields, fixedScale, changed);
  }

  /** The type of a column that is made for such values, and may be given others later. */
  public SqlType asColumn() {
    return fixedScale && size == 0 ? of(kind) : this;
  }

  /** The name with its COLLATE clause, as {@link SqlTypes#parse} reads it. */
  public String declaration() {
    return collation.isDefault() ? name : name + " collate " + collation.name();
  }

  /** Whether it is an exact number whose values all have {@link #scale} places. */
  public boolean hasFixedScale() {
    return fixedScale || isInteger();
  }

  public boolean isInteger() {
    return kind == Kind.SMALLINT || kind == Kind.INTEGER || kind == Kind.BIGINT;
  }

  public boolean isExactNumber() {
    return isInteger() || kind == Kind.DECIMAL;
  }

  public boolean isFloat() {
    return kind == Kind.REAL || kind == Kind.DOUBLE;
  }

  public boolean isNumber() {
    return isExactNumber() || isFloat();
  }

  public boolean isText() {
    return kind == Kind.CHAR || kind == Kind.VARCHAR;
  }

  /** Whether it is TEXT itself. Beside a CHAR its trailing blanks count, unlike a VARCHAR's. */
  public boolean isUnboundedText() {
    return name.equalsIgnoreCase("text") && size == 0;
  }

  public boolean isDateOrTimestamp() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMPTZ;
  }

  /** Whether it has MIN and MAX, by the order in which it is compared. */
  public boolean isOrdinal() {
    return isNumber() || isText() || isDateOrTimestamp();
  }

  public boolean isZoneless() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP;
  }

  public boolean isTimeWithZone() {
    return kind == Kind.TIME && (name.startsWith("timetz") || name.endsWith("with time zone"));
  }

  /** Whether a cast to it rounds: as a TIMESTAMP(0), 23:59:59.7 is on the next day. */
  public boolean roundsSeconds() {
    return isDateOrTimestamp() && name.indexOf('(') >= 0;
  }

  /** An INTERVAL that names no fields. A cast to INTERVAL DAY drops the hours. */
  public boolean isPlainInterval() {
    return kind == Kind.INTERVAL && name.indexOf(' ') < 0;
  }

  public boolean isUuid() {
    return kind == Kind.OTHER && name.equals("uuid");
  }

  /**
   * Whether PostgreSQL has {@code =} for it but no order: two boxes are equal if their areas are.
   */
  public boolean comparesButCannotSort() {
    return kind == Kind.ARRAY
        ? fields.stream().anyMatch(element -> element.type().comparesButCannotSort())
        : kind == Kind.OTHER && UNSORTABLE.contains(name);
  }

  /**
   * Whether it is Redshift's SUPER, which has a null value of its own. That passes IS NULL, and
   * Amazon does not say what NOT NULL, COUNT or a comparison make of it.
   */
  public boolean isSuper() {
    return kind == Kind.DOCUMENT && name.equals("super");
  }

  /** Whether IS NULL may be true of a value that is not SQL's NULL, such as a row of NULLs. */
  public boolean mayPassForNull() {
    return mayBeRow() || isSuper();
  }

  /** Whether it may be a composite, as a user's own type may. */
  public boolean mayBeRow() {
    return kind == Kind.STRUCT || kind == Kind.UNKNOWN || (kind == Kind.OTHER && !isUuid());
  }
}
