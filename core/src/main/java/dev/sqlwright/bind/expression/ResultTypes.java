package dev.sqlwright.bind.expression;

import static dev.sqlwright.bind.expression.Types.plain;
import static dev.sqlwright.catalog.SqlType.UNKNOWN;

import dev.sqlwright.bind.expression.ArithmeticTypes.Operator;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.SortKey;
import dev.sqlwright.catalog.Collation;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.catalog.SqlType.Kind;
import dev.sqlwright.catalog.SqlTypes;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.DateUnit;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.dialect.Functions;
import dev.sqlwright.dialect.TypeSystem;
import java.util.ArrayList;
import java.util.List;

/**
 * The type that each function and operator gives. Rewrites trust it, so whatever is not certain is
 * unknown. PostgreSQL's are tested against a server; Redshift's follow Amazon's pages.
 */
final class ResultTypes {

  private final String name;
  private final List<Expr> arguments;
  private final SqlType first;
  private final Dialect dialect;
  private final TypeSystem system;

  private ResultTypes(String name, List<Expr> arguments, Dialect dialect) {
    this.name = Functions.withoutPrefix(name);
    this.arguments = arguments;
    this.first = Types.at(arguments, 0);
    this.dialect = dialect;
    this.system = dialect.typeSystem();
  }

  static SqlType call(String name, List<Expr> arguments, Dialect dialect) {
    return Types.asResult(new ResultTypes(name, arguments, dialect).type(), dialect.typeSystem());
  }

  /** The type of an aggregate or window function that may have WITHIN GROUP keys. */
  static SqlType call(String name, List<Expr> arguments, List<SortKey> order, Dialect dialect) {
    ResultTypes types = new ResultTypes(name, arguments, dialect);
    SqlType key = order.size() == 1 ? order.get(0).value().type() : UNKNOWN;
    // An array of fractions gives an array.
    boolean single = types.system.descendsFromPostgres() && types.first.isNumber();
    return switch (types.name) {
      case "percentile_cont" -> single ? types.interpolated(key) : UNKNOWN;
      case "percentile_disc" -> single ? key : UNKNOWN;
      case "mode" -> key;
      default -> Types.asResult(types.type(), types.system);
    };
  }

  private SqlType type() {
    return switch (name) {
      case "+" -> ArithmeticTypes.operator(Operator.PLUS, arguments, system);
      case "-" -> ArithmeticTypes.operator(Operator.MINUS, arguments, system);
      case "*" -> ArithmeticTypes.operator(Operator.TIMES, arguments, system);
      case "/" -> ArithmeticTypes.operator(Operator.DIVIDE, arguments, system);
      case "%" -> ArithmeticTypes.operator(Operator.MODULO, arguments, system);
      case "mod" ->
          system == TypeSystem.POSTGRES || first.kind() == Types.at(arguments, 1).kind()
              ? ArithmeticTypes.operator(Operator.MODULO, arguments, system)
              : UNKNOWN;
      case "abs", "zeroifnull", "nullifzero" -> first.isNumber() ? first : UNKNOWN;
      case "round", "floor", "ceil", "ceiling", "sign" ->
          ArithmeticTypes.rounded(arguments, system);
      case "trunc" ->
          first.kind() == Kind.TIMESTAMP && arguments.size() == 1
              ? plain(Kind.DATE)
              : ArithmeticTypes.rounded(arguments, system);
      case "^", "power", "pow", "sqrt", "exp", "log10" -> ArithmeticTypes.power(arguments, system);
      case "log" ->
          arguments.size() == 2 && system == TypeSystem.POSTGRES
              ? plain(Kind.DECIMAL)
              : ArithmeticTypes.power(arguments, system);
      case "ln" ->
          system == TypeSystem.POSTGRES || first.kind() == Kind.DOUBLE
              ? ArithmeticTypes.power(arguments, system)
              : UNKNOWN;
      case "random" -> arguments.isEmpty() ? byEngine(Kind.DOUBLE, Kind.DOUBLE) : UNKNOWN;

      case "count" -> plain(Kind.BIGINT);
      case "sum" -> ArithmeticTypes.sum(first, system);
      case "avg" -> ArithmeticTypes.average(first, system);
      case "stddev", "stddev_samp", "stddev_pop", "variance", "var_samp", "var_pop" ->
          ArithmeticTypes.spread(first, system);
      case "median" -> system == TypeSystem.REDSHIFT ? interpolated(first) : UNKNOWN;
      // Of a domain they give the base type.
      case "min", "max" -> first.kind() == Kind.OTHER ? UNKNOWN : firstAsCompared();
      case "bit_and", "bit_or", "bit_xor" -> first.isInteger() ? first : UNKNOWN;
      case "lag", "lead" -> arguments.size() == 3 ? withDefault() : first;
      case "row_number", "rank", "dense_rank", "regr_count" -> integer(Kind.BIGINT, Kind.BIGINT);
      case "ntile" -> integer(Kind.INTEGER, Kind.BIGINT);

      case "nullif" -> nullIf();
      case "isnull" -> arguments.size() == 1 ? Expr.BOOLEAN : Types.common(arguments, system);
      case "if", "iff", "nvl2" ->
          arguments.size() == 3 ? Types.common(arguments.subList(1, 3), system) : UNKNOWN;
      case "decode" -> decode();

      case "||", "concat" -> concatenation();
      case "collate" -> collated();
      case "~" -> arguments.size() == 2 && first.isText() ? Expr.BOOLEAN : UNKNOWN;
      case "to_char" -> Types.text(system).withCollation(Types.at(arguments, 1).collation());
      case "md5", "sha1", "sha2" -> system.descendsFromPostgres() ? text() : UNKNOWN;
      // These also take a range or bytes, and then give no text.
      case "lower", "upper", "split_part" -> keepsPadding() ? UNKNOWN : textFromText();
      case "substring", "substr", "trim", "btrim", "ltrim", "rtrim", "overlay", "reverse" ->
          textFromText();
      case "left", "right", "lpad", "rpad", "repeat", "replace", "string_agg", "translate" ->
          system.descendsFromPostgres() && first.isNumber() ? text() : textFromText();
      case "length" ->
          first.kind() == Kind.OTHER || first.kind() == Kind.UNKNOWN
              ? UNKNOWN
              : integer(Kind.INTEGER, Kind.INTEGER);
      case "char_length", "character_length", "octet_length", "bit_length", "strpos", "position" ->
          integer(Kind.INTEGER, Kind.INTEGER);
      case "ascii", "textlen", "regexp_count", "regexp_instr", "grouping", "json_array_length" ->
          integer(Kind.INTEGER, Kind.INTEGER);
      case "width_bucket", "cardinality", "array_length" -> integer(Kind.INTEGER, Kind.UNKNOWN);
      case "len", "charindex", "date_part_year", "checksum" -> integer(Kind.UNKNOWN, Kind.INTEGER);
      case "datediff", "date_diff", "strtol", "fnv_hash", "approximate count" ->
          integer(Kind.UNKNOWN, Kind.BIGINT);
      case "div" -> UNKNOWN;
      case "to_number" -> byEngine(Kind.DECIMAL, Kind.DECIMAL);

      case "extract" -> extracted();
      case "date_part", "pgdate_part", "datepart" -> byEngine(Kind.DOUBLE, Kind.DOUBLE);
      case "date_trunc" -> truncated();
      case "dateadd", "date_add" -> shifted(Types.at(arguments, 2));
      case "add_months" -> shifted(first);
      case "at time zone" -> inOtherZone(first);
      case "timezone" -> inOtherZone(Types.at(arguments, 1));
      case "sysdate", "getdate", "convert_timezone" -> byEngine(Kind.UNKNOWN, Kind.TIMESTAMP);
      case "localtimestamp" -> byEngine(Kind.TIMESTAMP, Kind.TIMESTAMP);
      case "now", "current_timestamp", "to_timestamp" ->
          byEngine(Kind.TIMESTAMPTZ, Kind.TIMESTAMPTZ);
      case "transaction_timestamp", "statement_timestamp", "clock_timestamp" ->
          byEngine(Kind.TIMESTAMPTZ, Kind.UNKNOWN);

      case "json_parse" ->
          system == TypeSystem.REDSHIFT ? SqlTypes.parse("super", dialect) : UNKNOWN;
      case "[]" -> Types.element(first);
      case "array", "generate_array" -> Types.array(Types.common(arguments, system));
      case "named_struct" -> namedStruct();
      case "array_agg" -> Types.array(first);
      case "split", "regexp_extract_all" -> Types.array(plain(Kind.VARCHAR));
      case "generate_date_array" -> Types.array(plain(Kind.DATE));
      case "generate_timestamp_array" -> Types.array(plain(Kind.TIMESTAMPTZ));
      default -> byFamily();
    };
  }

  private SqlType byFamily() {
    return switch (Functions.of(name).result()) {
      case BOOLEAN -> Expr.BOOLEAN;
      case INTEGER -> integer(Kind.UNKNOWN, Kind.UNKNOWN);
      case FLOAT -> byEngine(Kind.DOUBLE, Kind.DOUBLE);
      case TEXT -> first.kind() == Kind.BINARY ? UNKNOWN : text();
      case DATE -> plain(Kind.DATE);
      case FIRST_ARGUMENT -> first;
      case COMMON -> Types.common(arguments, system);
      case TIMESTAMP, UNKNOWN -> UNKNOWN;
    };
  }

  private SqlType byEngine(Kind postgres, Kind redshift) {
    return switch (system) {
      case POSTGRES -> plain(postgres);
      case REDSHIFT -> plain(redshift);
      case ONE_INTEGER, PORTABLE -> UNKNOWN;
    };
  }

  private SqlType integer(Kind postgres, Kind redshift) {
    return system == TypeSystem.ONE_INTEGER ? plain(Kind.BIGINT) : byEngine(postgres, redshift);
  }

  /** A value between two of this type: a median, or a continuous percentile. */
  private SqlType interpolated(SqlType type) {
    if (type.isNumber()) {
      return byEngine(Kind.DOUBLE, type.isExactNumber() ? Kind.DECIMAL : Kind.DOUBLE);
    }
    return type.isDateOrTimestamp() ? byEngine(Kind.UNKNOWN, type.kind()) : UNKNOWN;
  }

  /** PostgreSQL widens LAG(n, 1, 0.5) to a decimal. Other engines narrow the default, or fail. */
  private SqlType withDefault() {
    SqlType both = Types.common(List.of(arguments.get(0), arguments.get(2)), system);
    return system == TypeSystem.POSTGRES || both.kind() == first.kind() ? both : UNKNOWN;
  }

  /** PostgreSQL has no operators for VARCHAR, and uses those of TEXT. */
  private SqlType firstAsCompared() {
    return system == TypeSystem.POSTGRES && first.kind() == Kind.VARCHAR
        ? Types.text(system).withCollation(first.collation())
        : first;
  }

  /** The first argument as the comparison sees it: NULLIF(n, 0.0) is a decimal. */
  private SqlType nullIf() {
    if (arguments.size() != 2 || first.kind() == Kind.OTHER) {
      return UNKNOWN;
    }
    SqlType other = arguments.get(1).type();
    if (Types.isUntyped(arguments.get(1))
        || other.kind() == first.kind()
        || (other.isInteger() && first.isExactNumber() && system.descendsFromPostgres())) {
      return firstAsCompared().withCollation(first.collation().with(other.collation()));
    } else if (!first.isNumber() || !other.isNumber()) {
      return UNKNOWN;
    } else if (Types.later(first, other).kind() == first.kind() && first.kind() != Kind.REAL) {
      return first;
    }
    boolean widened = first.isInteger() && other.kind() == Kind.DECIMAL;
    return widened && system == TypeSystem.POSTGRES ? SqlType.decimalOfScale(0) : UNKNOWN;
  }

  /** {@code DECODE(x, search, result, ..., default)}. With two arguments it decodes bytes. */
  private SqlType decode() {
    List<Expr> results = new ArrayList<>();
    for (int i = 2; i < arguments.size(); i += 2) {
      results.add(arguments.get(i));
    }
    if (arguments.size() > 2 && arguments.size() % 2 == 0) {
      results.add(arguments.get(arguments.size() - 1));
    }
    return Types.common(results, system);
  }

  private SqlType text() {
    Collation collation = Collation.DEFAULT;
    for (Expr argument : arguments) {
      collation = collation.with(Types.collationOf(argument));
    }
    return Types.text(system).withCollation(collation);
  }

  private SqlType textFromText() {
    return !arguments.isEmpty() && isText(arguments.get(0)) ? text() : UNKNOWN;
  }

  private static boolean isText(Expr value) {
    return value.type().isText() || Types.isString(value);
  }

  /** Amazon says of a few functions that a CHAR gives a CHAR, and PostgreSQL gives text. */
  private boolean keepsPadding() {
    return system == TypeSystem.REDSHIFT && first.kind() == Kind.CHAR;
  }

  private SqlType concatenation() {
    boolean anyText = false;
    boolean allPadded = keepsPadding();
    for (Expr argument : arguments) {
      SqlType type = argument.type();
      if (!isText(argument) && !type.isNumber() && !type.isDateOrTimestamp()) {
        return UNKNOWN;
      }
      anyText |= isText(argument);
      allPadded &= type.kind() == Kind.CHAR;
    }
    return anyText && !allPadded ? text() : UNKNOWN;
  }

  private SqlType collated() {
    if (arguments.size() != 2 || !(arguments.get(1) instanceof Expr.Literal collation)) {
      return UNKNOWN;
    }
    SqlType type = Types.isString(arguments.get(0)) ? Types.text(system) : first;
    return type.withCollation(Collation.named(collation.value()));
  }

  private SqlType extracted() {
    DateUnit field =
        !arguments.isEmpty() && arguments.get(0) instanceof Expr.Keyword part
            ? DateUnit.named(part.word())
            : null;
    Kind source = Types.at(arguments, 1).kind();
    if (system == TypeSystem.POSTGRES) {
      boolean whole = field != null && field.isWholeField();
      return whole ? SqlType.decimalOfScale(0) : plain(Kind.DECIMAL);
    }
    boolean zoneless = source == Kind.DATE || source == Kind.TIMESTAMP;
    return zoneless && field != null && field != DateUnit.EPOCH
        ? byEngine(Kind.UNKNOWN, Kind.INTEGER)
        : UNKNOWN;
  }

  private SqlType truncated() {
    if (arguments.size() != 2) {
      return UNKNOWN;
    } else if (dialect.has(Capability.TRAILING_DATE_PARTS)) {
      return first;
    }
    Kind kind = arguments.get(1).type().kind();
    return switch (kind) {
      case DATE -> byEngine(Kind.TIMESTAMPTZ, Kind.TIMESTAMP);
      case TIMESTAMP, TIMESTAMPTZ -> plain(kind);
      default -> UNKNOWN;
    };
  }

  private SqlType shifted(SqlType date) {
    return date.kind() == Kind.DATE || date.kind() == Kind.TIMESTAMP
        ? byEngine(Kind.UNKNOWN, Kind.TIMESTAMP)
        : UNKNOWN;
  }

  private SqlType inOtherZone(SqlType time) {
    return switch (time.kind()) {
      case TIMESTAMP -> byEngine(Kind.TIMESTAMPTZ, Kind.TIMESTAMPTZ);
      case TIMESTAMPTZ -> byEngine(Kind.TIMESTAMP, Kind.TIMESTAMP);
      default -> UNKNOWN;
    };
  }

  private SqlType namedStruct() {
    List<SqlType.Field> fields = new ArrayList<>();
    for (int i = 0; i + 1 < arguments.size(); i += 2) {
      if (!(arguments.get(i) instanceof Expr.Literal label)) {
        return UNKNOWN;
      }
      fields.add(new SqlType.Field(label.value(), arguments.get(i + 1).type()));
    }
    return Types.struct(fields);
  }
}
