package dev.sqlwright.decompose.script;

import dev.sqlwright.bound.BoundStatement;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.sql.Edit;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.syntax.Parser;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Which transaction each statement of a script runs in, as far as the script itself says. */
public final class Transactions {
  /** What surrounds a statement. */
  public enum State {
    NONE,
    /** A transaction in which all statements see the same rows. */
    ONE_SNAPSHOT,
    /** A transaction in which each statement may see other rows. */
    READ_COMMITTED,
    /** No temp table can be made. */
    READ_ONLY,
    /** One that ends in PREPARE TRANSACTION, which fails once a temp table was used. */
    TWO_PHASE
  }

  // The parser keeps only the first word of these statements.
  private static final Pattern CONTROL =
      pattern("begin|start|set|commit|end|rollback|abort|prepare");
  private static final Pattern BEGIN = pattern("begin|start");
  private static final Pattern END =
      pattern("(commit|end|rollback|abort)(?!.*\\b(to|and\\s+chain)\\b)");
  private static final Pattern SET_TRANSACTION =
      pattern(
          "set\\s+((local|session)\\s+)?transaction(_read_only|_isolation)?"
              + "|select\\s+(pg_catalog\\.)?set_config\\W+transaction_read_only");
  private static final Pattern PREPARE_TRANSACTION = pattern("prepare\\s+transaction(?=\\s*')");
  private static final Pattern SET_DEFAULT =
      pattern(
          "set\\s+(session\\s+characteristics|(session\\s+)?default_transaction_read_only)"
              + "|select\\s+(pg_catalog\\.)?set_config\\W+default_transaction_read_only");
  private static final Pattern READ_ONLY =
      pattern("read\\s+only|\\w*read_only\\W+(to\\W+)?(on|t|true|y|yes|1)");
  private static final Pattern READ_WRITE =
      pattern("read\\s+write|\\w*read_only\\W+(to\\W+)?(off|false|0)");
  private static final Pattern ISOLATION = pattern("(transaction_)?isolation");
  private static final Pattern SNAPSHOT = pattern("repeatable\\s+read|serializable");

  private final TreeMap<Integer, State> fromOffset = new TreeMap<>(Map.of(0, State.NONE));

  /**
   * @param statements those at the top level, in order
   */
  public Transactions(List<Span> statements, Dialect dialect) {
    boolean alwaysOneSnapshot = dialect.has(Capability.DISTRIBUTION_KEYS);
    State usual = alwaysOneSnapshot ? State.ONE_SNAPSHOT : State.READ_COMMITTED;
    State outside = State.NONE;
    State open = null;
    int lastEnd = 0;
    for (Span statement : statements) {
      String text = withoutComments(statement, dialect);
      boolean begins = BEGIN.matcher(text).lookingAt();
      if (begins || SET_TRANSACTION.matcher(text).lookingAt()) {
        State before = open != null ? open : outside == State.READ_ONLY ? outside : usual;
        open = withMode(before, usual, text);
      } else if (SET_DEFAULT.matcher(text).lookingAt()) {
        outside =
            READ_ONLY.matcher(text).find()
                ? State.READ_ONLY
                : READ_WRITE.matcher(text).find() ? State.NONE : outside;
      } else if (PREPARE_TRANSACTION.matcher(text).lookingAt()) {
        fromOffset.tailMap(lastEnd).replaceAll((offset, state) -> State.TWO_PHASE);
        open = null;
        lastEnd = statement.end();
      } else if (END.matcher(text).lookingAt()) {
        if (open == null) {
          // The client has opened one by itself.
          fromOffset
              .tailMap(lastEnd)
              .replaceAll((offset, state) -> state == State.NONE ? usual : state);
        }
        open = null;
        lastEnd = statement.end();
      }
      fromOffset.put(statement.end(), open == null ? outside : open);
    }
  }

  private static String withoutComments(Span statement, Dialect dialect) {
    String text = statement.text();
    if (!CONTROL.matcher(text).lookingAt()) {
      return text;
    }
    Source source = Source.of(statement.source().name(), text);
    List<Edit> blanks =
        Parser.comments(source, dialect).stream().map(comment -> new Edit(comment, " ")).toList();
    return new Patch(blanks).applyTo(new Span(source, 0, text.length()));
  }

  private static Pattern pattern(String words) {
    return Pattern.compile("\\b(?:" + words + ")\\b", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }

  private static State withMode(State before, State usual, String text) {
    if (READ_ONLY.matcher(text).find()
        || (before == State.READ_ONLY && !READ_WRITE.matcher(text).find())) {
      return State.READ_ONLY;
    }
    if (ISOLATION.matcher(text).find() && !SNAPSHOT.matcher(text).find()) {
      return usual;
    }
    return SNAPSHOT.matcher(text).find()
        ? State.ONE_SNAPSHOT
        : before == State.READ_ONLY ? usual : before;
  }

  public State at(Span statement) {
    return Objects.requireNonNull(fromOffset.floorEntry(statement.start())).getValue();
  }

  /** Redshift cannot do that inside a transaction. */
  public static boolean writesExternal(BoundStatement statement) {
    return statement.writes().stream().anyMatch(write -> write.target().external());
  }
}
