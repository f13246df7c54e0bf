package dev.sqlwright.facts.range;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Polarity;
import dev.sqlwright.catalog.SqlType;
import dev.sqlwright.facts.date.DatePattern;
import dev.sqlwright.facts.date.Moment;
import dev.sqlwright.facts.expression.Literals;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads only comparisons of the bare column with literals, and assumes nothing of its type. An
 * empty result therefore proves that the condition is never true.
 */
final class LiteralRangeReader extends RangeReader {
  private enum Scale {
    NUMBER,
    DATE,
    TEXT
  }

  /** Stands for NULL, so that IS NULL can meet other tests. No literal that we accept is there. */
  private static final double NULL = -Double.MAX_VALUE;

  private static final ValueRange NOT_NULL =
      ValueRange.compared(Comparison.NOT_EQUAL, NULL, Math.nextUp(NULL));

  private final Map<String, Integer> texts = new HashMap<>();
  private @Nullable Scale scale;

  LiteralRangeReader(Column column) {
    super(column);
  }

  @Override
  ValueRange compared(Expr subject, Comparison operator, Expr value) {
    // NOT (doc = 5) holds of a SUPER column that is NULL, or is no number.
    if (!isColumn(subject) || !operator.isStrict() || column.type().isSuper()) {
      return ValueRange.UNRESTRICTED;
    }
    Double at = position(value, operator);
    return at == null ? NOT_NULL : ValueRange.compared(operator, at, Math.nextUp(at)).and(NOT_NULL);
  }

  private @Nullable Double position(Expr value, Comparison operator) {
    Double number = Literals.number(value);
    if (number != null) {
      // As a REAL, 0.1 passes both IN (0.1, 0.2) and > 0.1.
      return column.type().kind() == SqlType.Kind.REAL ? null : on(Scale.NUMBER, number);
    }
    boolean typedDate = value instanceof Expr.Cast && value.type().kind() == SqlType.Kind.DATE;
    String text = Literals.text(typedDate ? ((Expr.Cast) value).value() : value);
    // A user's own collation may ignore accents or punctuation too.
    if (text == null
        || Literals.isPlaceholder(text)
        || column.type().collation().mayForbidSearch()) {
      return null;
    }
    Moment date = DatePattern.ISO.parse(text);
    if (date != null) {
      return date.kind() == Moment.Kind.DATE
          ? on(Scale.DATE, Intervals.position(date.time()))
          : null;
    }
    // Text has no order that we know, and '1' may equal '01' or 't' equal 'true' once converted.
    if (operator != Comparison.EQUAL || !(column.type().isText() || isWord(text))) {
      return null;
    }
    String folded = text.strip().toLowerCase(Locale.ROOT);
    texts.putIfAbsent(folded, texts.size());
    return on(Scale.TEXT, texts.get(folded));
  }

  /**
   * Whether it may be text or the label of an enum, and is no spelling of a boolean, such as 'y'.
   */
  private boolean isWord(String text) {
    SqlType.Kind kind = column.type().kind();
    return (kind == SqlType.Kind.UNKNOWN || kind == SqlType.Kind.OTHER)
        && !text.isEmpty()
        && Character.isLetter(text.charAt(0))
        && !" true false yes no on off".contains(" " + text.strip().toLowerCase(Locale.ROOT));
  }

  private @Nullable Double on(Scale wanted, double position) {
    if (scale == null) {
      scale = wanted;
    }
    return scale == wanted ? position : null;
  }

  @Override
  ValueRange tested(Expr test, Polarity polarity) {
    if (!(test instanceof Expr.IsNull isNull) || !isColumn(isNull.value())) {
      return ValueRange.UNRESTRICTED;
    }
    return polarity.within(isNull).isNegative()
        ? NOT_NULL
        : ValueRange.compared(Comparison.EQUAL, NULL, Math.nextUp(NULL));
  }
}
