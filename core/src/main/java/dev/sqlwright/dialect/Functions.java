package dev.sqlwright.dialect;

import dev.sqlwright.dialect.FunctionTraits.Kind;
import dev.sqlwright.dialect.FunctionTraits.Property;
import dev.sqlwright.dialect.FunctionTraits.Result;
import dev.sqlwright.dialect.FunctionTraits.Volatility;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The built-in functions and operators, under the names that the parser gives them. Where dialects
 * disagree on a name, the entry is the more cautious one.
 */
public final class Functions {
  private static final int LENIENT = 0;
  private static final int STRICT = 1;
  private static final int FAILS = 2;

  private static final Map<String, FunctionTraits> TRAITS = new HashMap<>(1024);

  /** Whatever it does, it takes one row and gives one value. */
  private static final FunctionTraits UNKNOWN_OPERATOR =
      new FunctionTraits(
          false, Kind.SCALAR, Volatility.UNKNOWN, false, true, Result.UNKNOWN, Set.of());

  static {
    // Scalars that give NULL for NULL and accept every value.
    scalars(
        STRICT,
        Result.BOOLEAN,
        "=, <>, <, <=, >, >=, not, starts_with, ends_with, startswith, endswith, is_nan, "
            + "is_inf");
    scalars(
        STRICT,
        Result.TEXT,
        "lower, upper, lcase, ucase, initcap, trim, btrim, ltrim, rtrim, left, right, "
            + "reverse, translate, md5, sha1, func_sha1, soundex, quote_ident, quote_literal, "
            + "to_hex");
    scalars(
        STRICT,
        Result.INTEGER,
        "length, len, char_length, character_length, octet_length, byte_length, bit_length, "
            + "textlen, strpos, position, charindex, ascii, year, month, day, dayofmonth, "
            + "dayofweek, dayofyear, quarter, hour, minute, second, week, weekofyear, "
            + "farm_fingerprint, unix_date, unix_seconds, unix_millis, unix_micros");
    scalars(STRICT, Result.FIRST_ARGUMENT, "collate");
    scalars(STRICT, Result.FLOAT, "atan, atan2, cbrt, degrees, radians");
    scalars(
        STRICT,
        Result.UNKNOWN,
        "sign, floor, ceil, ceiling, trunc, round, date_trunc, timestamp_trunc, "
            + "datetime_trunc, time_trunc, extract, date_part, pgdate_part, datepart, &, |");
    scalars(STRICT, Result.DATE, "last_day");

    // A pattern can be malformed, a number out of range, a string no date.
    scalars(
        STRICT | FAILS,
        Result.BOOLEAN,
        "like, not like, ilike, not ilike, similar to, not similar to, rlike, not rlike, "
            + "~~, !~~, ~~*, !~~*, ~*, !~, !~*, regexp_like, regexp_contains");
    scalars(
        STRICT | FAILS,
        Result.TEXT,
        "substring, substr, split_part, lpad, rpad, repeat, replicate, chr, to_char, sha2, "
            + "regexp_replace, regexp_substr, regexp_extract, format_date, format_timestamp, "
            + "format_datetime, date_format, overlay");
    scalars(
        STRICT | FAILS,
        Result.INTEGER,
        "datediff, date_diff, timestampdiff, timestamp_diff, datetime_diff, time_diff, "
            + "timediff, regexp_count, regexp_instr, instr, strtol, div, date_part_year, "
            + "width_bucket");
    scalars(
        STRICT | FAILS,
        Result.FLOAT,
        "sqrt, exp, ln, log, log10, log2, dlog1, dlog10, dexp, power, pow, sin, cos, tan, "
            + "cot, asin, acos, months_between");
    scalars(STRICT | FAILS, Result.FIRST_ARGUMENT, "abs");
    scalars(
        STRICT | FAILS,
        Result.DATE,
        "to_date, date, parse_date, next_day, make_date, date_from_parts, "
            + "date_from_unix_date");
    scalars(
        STRICT | FAILS,
        Result.TIMESTAMP,
        "to_timestamp, timestamp, datetime, parse_timestamp, parse_datetime, date_parse, "
            + "convert_timezone, timestamp_add, timestamp_sub, datetime_add, datetime_sub, "
            + "timestamp_seconds, timestamp_millis, timestamp_micros, from_utc_timestamp, "
            + "to_utc_timestamp");
    scalars(
        STRICT | FAILS,
        Result.UNKNOWN,
        "+, -, *, /, %, ^, ~, <<, >>, mod, to_number, dateadd, date_add, date_sub, "
            + "timestampadd, timeadd, time_add, time_sub, add_months, at time zone, timezone, "
            + "from_unixtime, json_parse, parse_json");

    // Scalars that can give a value for NULL, at least in one dialect.
    scalars(
        LENIENT,
        Result.BOOLEAN,
        "is null, is not null, is true, is not true, is false, is not false, is unknown, "
            + "is not unknown, is distinct from, is not distinct from, <=>, between, not between, "
            + "equal_null, is_valid_json, is_valid_json_array, can_json_parse, is_array, "
            + "is_object, is_scalar, in unnest, not in unnest");
    scalars(LENIENT, Result.COMMON, "coalesce, nvl, ifnull, isnull, greatest, least");
    scalars(LENIENT, Result.FIRST_ARGUMENT, "nullif, zeroifnull, nullifzero");
    scalars(LENIENT, Result.TEXT, "concat_ws, replace, json_typeof, to_json_string");
    scalars(
        LENIENT,
        Result.INTEGER,
        "checksum, fnv_hash, hash, crc32, cardinality, array_length, array_size, "
            + "get_array_length, size");
    scalars(LENIENT, Result.FLOAT, "pi");
    scalars(
        LENIENT,
        Result.UNKNOWN,
        "||, concat, if, iff, nvl2, decode, row, struct, array, named_struct, "
            + "array_construct, safe_divide, safe_add, safe_subtract, safe_multiply, safe_negate, "
            + "ieee_divide, div0, try_to_date, try_to_number, try_to_timestamp, try_parse_json");
    scalars(
        FAILS,
        Result.TEXT,
        "json_extract_path_text, json_extract_array_element_text, json_extract_scalar, "
            + "json_value, json_serialize, get_json_object, format, array_to_string, array_join, "
            + "to_varchar");
    scalars(FAILS, Result.INTEGER, "json_array_length");
    scalars(
        FAILS,
        Result.UNKNOWN,
        "[], ->, ->>, #>, #>>, json_extract, json_query, split, split_to_array, "
            + "string_to_array, element_at, array_concat, object_construct, to_json, "
            + "generate_array, generate_date_array, generate_timestamp_array, sequence, "
            + "transform, filter, reduce");

    changing(Volatility.STABLE, Result.DATE, "current_date");
    changing(
        Volatility.STABLE,
        Result.TIMESTAMP,
        "sysdate, current_timestamp, localtimestamp, now, transaction_timestamp, "
            + "current_datetime");
    changing(
        Volatility.STABLE,
        Result.TEXT,
        "current_user, session_user, user, current_role, current_schema, current_catalog, "
            + "current_database, version");
    changing(
        Volatility.STABLE,
        Result.UNKNOWN,
        "current_time, localtime, current_user_id, current_aws_account, current_namespace, "
            + "pg_backend_pid");
    changing(
        Volatility.VOLATILE,
        Result.TIMESTAMP,
        "getdate, clock_timestamp, statement_timestamp, systimestamp");
    changing(Volatility.VOLATILE, Result.FLOAT, "random, rand, randn");
    changing(
        Volatility.VOLATILE,
        Result.UNKNOWN,
        "timeofday, uuid, uuid_string, generate_uuid, gen_random_uuid, uuid_generate_v4, "
            + "nextval, currval, lastval, setval, uniform, normal, randstr, shuffle, seq1, seq2, "
            + "seq4, seq8, monotonically_increasing_id, unix_timestamp, current_setting, "
            + "set_config, pg_last_query_id, pg_last_copy_count, last_query_id, slice_num, "
            + "pg_sleep");
    overRows(
        Kind.AGGREGATE,
        Result.INTEGER,
        "count, countif, count_if, approx_count_distinct, approx_distinct, "
            + "approximate count, regr_count, grouping, grouping_id");
    overRows(
        Kind.AGGREGATE,
        Result.FIRST_ARGUMENT,
        "min, max, any_value, arbitrary, min_by, max_by, bit_and, bit_or, bit_xor, "
            + "bitand_agg, bitor_agg, bitxor_agg, bitwise_and_agg, bitwise_or_agg, first, last");
    overRows(
        Kind.AGGREGATE,
        Result.BOOLEAN,
        "bool_and, bool_or, booland_agg, boolor_agg, boolxor_agg, every, logical_and, "
            + "logical_or");
    overRows(Kind.AGGREGATE, Result.TEXT, "listagg, string_agg, group_concat");
    overRows(
        Kind.AGGREGATE,
        Result.FLOAT,
        "stddev, stddev_samp, stddev_pop, std, variance, var_samp, var_pop, variance_samp, "
            + "variance_pop, corr, covar_pop, covar_samp, skew, skewness, kurtosis, "
            + "geometric_mean, regr_slope, regr_intercept, regr_r2, regr_avgx, regr_avgy, "
            + "regr_sxx, regr_sxy, regr_syy");
    overRows(
        Kind.AGGREGATE,
        Result.UNKNOWN,
        "sum, avg, mean, try_sum, try_avg, median, mode, percentile, percentile_cont, "
            + "percentile_disc, approximate percentile_disc, percentile_approx, "
            + "approx_percentile, approx_quantiles, approx_top_count, approx_top_sum, "
            + "approx_top_k, approx_most_frequent, approx_set, array_agg, arrayagg, "
            + "array_concat_agg, array_union_agg, array_unique_agg, collect_list, collect_set, "
            + "map_agg, map_union, multimap_agg, reduce_agg, histogram, numeric_histogram, "
            + "histogram_numeric, object_agg, json_agg, jsonb_agg, json_object_agg, "
            + "jsonb_object_agg, json_arrayagg, json_objectagg, xmlagg, range_agg, hash_agg, hll, "
            + "hll_create_sketch, hll_combine, hll_accumulate, hll_sketch_agg, hll_union_agg, "
            + "hll_count.init, hll_count.merge, hll_count.merge_partial, st_union_agg, "
            + "st_centroid_agg, st_extent, range_intersect_agg");
    overRows(
        Kind.WINDOW,
        Result.INTEGER,
        "row_number, rank, dense_rank, ntile, conditional_true_event, "
            + "conditional_change_event");
    overRows(Kind.WINDOW, Result.FLOAT, "percent_rank, cume_dist, ratio_to_report");
    overRows(Kind.WINDOW, Result.FIRST_ARGUMENT, "lag, lead, first_value, last_value, nth_value");
    overRows(
        Kind.SET_RETURNING,
        Result.UNKNOWN,
        "unnest, flatten, explode, explode_outer, posexplode, posexplode_outer, inline, "
            + "inline_outer, stack, json_tuple, parse_url_tuple, variant_explode, "
            + "generate_series, generate_subscripts, split_to_table, strtok_split_to_table, "
            + "string_to_table, regexp_split_to_table, regexp_matches, json_each, jsonb_each, "
            + "json_each_text, jsonb_each_text, json_array_elements, jsonb_array_elements, "
            + "json_array_elements_text, jsonb_array_elements_text, json_object_keys, "
            + "jsonb_object_keys, json_to_recordset, jsonb_to_recordset, json_populate_recordset, "
            + "jsonb_populate_recordset, jsonb_path_query");

    mark(
        Property.CHECKS_ARGUMENTS,
        "json_object_agg, jsonb_object_agg, json_objectagg, ntile, nth_value");
    String extremes = "min, max, bool_and, bool_or, every";
    String statistics =
        "count, sum, avg, stddev, stddev_samp, stddev_pop, variance, var_samp, var_pop";
    mark(Property.SKIPS_NULLS, extremes, statistics);
    mark(
        Property.ORDER_FREE,
        extremes,
        statistics,
        "grouping, rank, dense_rank, percent_rank, cume_dist");
    mark(Property.IGNORES_REPEATS, extremes, "grouping");
    mark(Property.COUNTS, "count, regr_count, approximate count, approx_count_distinct");
    mark(Property.CHANGES_STATE, "nextval, setval, set_config");
    mark(Property.STATEMENT_CLOCK, "getdate, statement_timestamp");
  }

  /**
   * Kinds of function that engines name by a common prefix, so that no list of them is complete.
   */
  public enum Family {
    REGULAR_EXPRESSION,
    JSON,
    DATE,
    OTHER
  }

  private Functions() {}

  public static Family familyOf(String name) {
    if (name.startsWith("regexp")) {
      return Family.REGULAR_EXPRESSION;
    }
    return name.startsWith("json")
        ? Family.JSON
        : name.startsWith("date") ? Family.DATE : Family.OTHER;
  }

  /** The traits for a name in lower case; {@link FunctionTraits#UNKNOWN} if it is not built in. */
  public static FunctionTraits of(String name) {
    FunctionTraits traits = TRAITS.get(name);
    if (traits != null) {
      return traits;
    }
    String bare = withoutPrefix(name);
    if (bare.length() < name.length()) {
      return of(bare);
    }
    return isOperator(name) ? UNKNOWN_OPERATOR : FunctionTraits.UNKNOWN;
  }

  /** Both prefixes lead to built-in functions; SAFE only turns their errors into NULL. */
  public static String withoutPrefix(String name) {
    boolean builtIn = name.startsWith("pg_catalog.") || name.startsWith("safe.");
    return builtIn ? name.substring(name.indexOf('.') + 1) : name;
  }

  /** The names of all that is built in, in any dialect. */
  public static Set<String> names() {
    return Collections.unmodifiableSet(TRAITS.keySet());
  }

  /**
   * Symbols such as {@code @>}, several words such as {@code like any}, and the binder's own forms.
   */
  private static boolean isOperator(String name) {
    char first = name.isEmpty() ? '_' : name.charAt(0);
    return first != '"'
        && (!(Character.isLetterOrDigit(first) || first == '_')
            || name.indexOf(' ') >= 0
            || name.equals("lambda")
            || name.equals("bytes"));
  }

  private static void scalars(int flags, Result result, String names) {
    boolean strict = (flags & STRICT) != 0;
    boolean fails = (flags & FAILS) != 0;
    add(
        new FunctionTraits(
            true, Kind.SCALAR, Volatility.IMMUTABLE, strict, fails, result, Set.of()),
        names);
  }

  private static void changing(Volatility volatility, Result result, String names) {
    add(new FunctionTraits(true, Kind.SCALAR, volatility, false, false, result, Set.of()), names);
  }

  private static void overRows(Kind kind, Result result, String names) {
    add(new FunctionTraits(true, kind, Volatility.IMMUTABLE, false, true, result, Set.of()), names);
  }

  private static void add(FunctionTraits traits, String names) {
    for (String name : split(names)) {
      TRAITS.put(name, traits);
    }
  }

  private static void mark(Property property, String... lists) {
    for (String name : split(String.join(", ", lists))) {
      TRAITS.put(name, of(name).with(property));
    }
  }

  private static List<String> split(String names) {
    List<String> found = new ArrayList<>();
    for (int from = 0; from < names.length(); ) {
      int comma = names.indexOf(',', from);
      int to = comma < 0 ? names.length() : comma;
      found.add(names.substring(from, to));
      from = to + 2;
    }
    return found;
  }
}
