package dev.sqlwright.sql;

import dev.sqlwright.bound.Block;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.SortKey;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.dialect.Builtin;
import dev.sqlwright.facts.block.BlockShape;
import dev.sqlwright.text.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes the expressions of one block: the author's own text, with new text spliced in where a
 * column or a part is replaced. What nobody wrote in that form is printed from its tree.
 */
public final class ExprWriter implements ExprPrinter.Operands {
  private final SqlWriter sql;
  private final BlockShape shape;
  private final Map<Column, String> renamed = new HashMap<>();
  private final IdentityHashMap<Expr, String> replaced = new IdentityHashMap<>();
  private final Set<Column> gone = new HashSet<>();

  /** How many inputs in scope offer each name, in lower case. */
  private final Map<String, Integer> offers = new HashMap<>();

  private final Map<Column, Expr> computed = new HashMap<>();
  private final Map<Column, Expr.Call> calls = new HashMap<>();
  private boolean qualifies;

  ExprWriter(SqlWriter sql, BlockShape shape) {
    this.sql = sql;
    this.shape = shape;
    for (Block.Input input : shape.inputs()) {
      for (Column column : input.columns()) {
        offer(shape.nameOf(column));
      }
    }
    qualifies =
        shape.inputs().size() > 1 && shape.inputs().stream().anyMatch(ExprWriter::mayOfferAnyName);
    Block block = shape.block();
    if (block.project() != null) {
      define(block.project().outputs());
    }
    if (block.aggregate() != null) {
      define(block.aggregate().keys());
      for (Relation.Aggregate.Call call : block.aggregate().calls()) {
        defineCall(call.column(), Trees.expressions(call), call.span());
      }
    }
    if (block.window() != null) {
      for (Relation.Window.Call call : block.window().calls()) {
        defineCall(call.column(), Trees.expressions(call), call.span());
      }
    }
  }

  /** Whether the catalog leaves some of its columns unlisted. */
  static boolean mayOfferAnyName(Block.Input input) {
    return input.relation() instanceof Relation.Scan scan
        ? !scan.table().columnsComplete()
        : input.columns().stream().anyMatch(Column::isRest);
  }

  private void define(List<Relation.Computed> outputs) {
    for (Relation.Computed output : outputs) {
      computed.put(output.column(), output.value());
    }
  }

  private void defineCall(Column column, List<Expr> parts, Span span) {
    calls.put(column, new Expr.Call(column.name(), parts, column.type(), span));
  }

  /** Writes {@code text}, which needs no parentheses, wherever the column is read. */
  public ExprWriter rename(Column column, String text) {
    Expr result = calls.get(column);
    if (result != null) {
      CollateClauses.checkReplaceable(result, sql.facts());
    }
    renamed.put(column, text);
    return this;
  }

  /** Writes {@code text}, which needs no parentheses, in place of this one node. */
  public ExprWriter replace(Expr node, String text) {
    CollateClauses.checkReplaceable(node, sql.facts());
    replaced.put(node, text);
    return this;
  }

  /** Names each column with its input, for text that moves among other inputs. */
  public ExprWriter qualified() {
    qualifies = true;
    return this;
  }

  /** Notes that a new input offers this name, so that the bare name is no longer enough. */
  void contest(String name) {
    offers.put(name.toLowerCase(Locale.ROOT), 2);
  }

  private void offer(String name) {
    offers.merge(name.toLowerCase(Locale.ROOT), 1, Integer::sum);
  }

  /** Refuses to write these columns, unless they are renamed. */
  void forget(Collection<Column> columns) {
    gone.addAll(columns);
  }

  /** A column of one of the block's inputs. */
  public String write(Column column) {
    return reference(column, shape.inputs().size() > 1 ? "" : sql.name(shape.nameOf(column)));
  }

  @Override
  public String write(Expr expr) {
    String replacement = replaced.get(expr);
    if (replacement != null) {
      return replacement;
    } else if (expr instanceof Expr.ColumnRef ref) {
      return reference(ref.column(), ref.span().text());
    } else if (losesWrittenElements(expr)) {
      throw ExprPrinter.unprintable();
    } else if (expr instanceof Expr.Subquery subquery) {
      return subquery(subquery);
    } else if (expr instanceof Expr.Call step
        && step.takesPart()
        && (isRenamedToExpression(step.arguments().get(0))
            || isReplacedStep(step.arguments().get(0)))) {
      // Only a name can stand before [1] or .field as it is.
      throw ExprPrinter.unprintable();
    } else if (expr instanceof Expr.Call xml
        && namesXmlAfterColumns(xml)
        && xml.arguments().stream()
            .anyMatch(
                value -> value instanceof Expr.ColumnRef && !endsInSameName(value, write(value)))) {
      throw ExprPrinter.unprintable();
    } else if (ExprPrinter.placeOfSubquery(expr) instanceof Expr.ColumnRef value
        && write(value).startsWith("(")) {
      throw ExprPrinter.unprintable();
    } else if (ExprPrinter.namedOperands(expr).stream()
        .anyMatch(named -> !write(named).equals(named.span().text()))) {
      throw ExprPrinter.unprintable();
    }
    // NOT LIKE and NOT IN are two nodes with one span.
    Expr node =
        expr instanceof Expr.Not not && not.operand().span().equals(not.span())
            ? not.operand()
            : expr;
    String spliced =
        !sql.isWritten(expr)
                || (node != expr && (replaced.containsKey(node) || node instanceof Expr.ColumnRef))
            ? null
            : splice(
                expr.span(),
                node instanceof Expr.Subquery subquery ? parts(subquery) : Exprs.children(node));
    return spliced != null ? spliced : ExprPrinter.print(expr, this);
  }

  /** Whether it is a call that is written as the author's own text, at most with new operands. */
  boolean keepsFunction(Expr expr) {
    if (replaced.containsKey(expr)) {
      return false;
    } else if (expr instanceof Expr.ColumnRef ref) {
      // A grouping key that is spelled out, and not an alias of it.
      Expr key = renamed.containsKey(ref.column()) ? null : computed.get(ref.column());
      return key != null && ref.span().text().equals(key.span().text()) && keepsFunction(key);
    }
    return expr instanceof Expr.Call call
        && !call.takesPart()
        && !call.is(Builtin.COLLATE)
        && sql.isWritten(call)
        && splice(call.span(), call.arguments()) != null;
  }

  /**
   * The {@code a[1]} of {@code a[1][2]} is no value of its own, and a path needs its parentheses.
   */
  private boolean isReplacedStep(Expr expr) {
    return replacedNode(expr) instanceof Expr.Call step && step.takesPart();
  }

  /**
   * Whether a column would stand for an operand that is a written row or array. Such a row is
   * compared and cast field by field, and such an array is cast element by element.
   */
  private boolean losesWrittenElements(Expr use) {
    boolean mayCast =
        use instanceof Expr.Cast || (use instanceof Expr.Call outer && outer.is(Builtin.ARRAY));
    return !replaced.isEmpty()
        && Exprs.children(use).stream()
            .anyMatch(
                operand ->
                    replacedNode(operand) instanceof Expr.Call call
                        && (call.isRow() || (mayCast && call.is(Builtin.ARRAY))));
  }

  /** The expression, or the grouping key or alias that it reads, if new text stands for that. */
  private @Nullable Expr replacedNode(Expr expr) {
    if (replaced.containsKey(expr)) {
      return expr;
    }
    Expr value = computed.get(Exprs.asColumn(expr));
    return value == null ? null : replacedNode(value);
  }

  /** {@code XMLFOREST(id)} gives an element that is called id. */
  static boolean namesXmlAfterColumns(Expr.Call call) {
    return call.is(Builtin.XMLFOREST, Builtin.XMLATTRIBUTES);
  }

  /** Whether the text is a column of the name that the author wrote for this one. */
  static boolean endsInSameName(Expr column, String text) {
    return Select.isName(text) && spells(lastName(column.span().text()), lastName(text));
  }

  static String lastName(String path) {
    return path.substring(path.lastIndexOf('.') + 1);
  }

  private boolean isRenamedToExpression(Expr expr) {
    String text = renamed.get(Exprs.asColumn(expr));
    return text != null && !Select.isName(text);
  }

  /** For the side of an operator. */
  @Override
  public String operand(Expr expr) {
    return isPrimary(expr) ? write(expr) : "(" + write(expr) + ")";
  }

  /** For the side of an AND. */
  @Override
  public String term(Expr expr) {
    return expr instanceof Expr.Or && !replaced.containsKey(expr)
        ? "(" + write(expr) + ")"
        : inPlace(expr);
  }

  public List<String> terms(List<BlockShape.Term> terms) {
    List<String> texts = new ArrayList<>(terms.size());
    for (BlockShape.Term term : terms) {
      texts.add(term(term.expr()));
    }
    return texts;
  }

  /** An aggregate as it is written, whatever stands for its result. */
  public String call(Relation.Aggregate.Call call) {
    return spliced(call.span(), Trees.expressions(call));
  }

  /** One key of an ORDER BY. */
  public String write(SortKey key) {
    Boolean nullsFirst = key.nullsFirst();
    return write(key.value())
        + (key.descending() ? " DESC" : "")
        + (nullsFirst == null ? "" : nullsFirst ? " NULLS FIRST" : " NULLS LAST");
  }

  private boolean isPrimary(Expr expr) {
    if (replaced.containsKey(expr)) {
      return true;
    } else if (expr instanceof Expr.ColumnRef ref) {
      Expr value = renamed.containsKey(ref.column()) ? null : computed.get(ref.column());
      return value == null || isPrimary(value);
    }
    return ExprPrinter.isPrimary(expr);
  }

  /**
   * Where the author wrote it. An alias or a key stands for an expression that may need
   * parentheses.
   */
  private String inPlace(Expr expr) {
    Expr value = expr instanceof Expr.ColumnRef ref ? computed.get(ref.column()) : null;
    return value == null || value.span().text().equals(expr.span().text())
        ? write(expr)
        : operand(expr);
  }

  private String reference(Column column, String spelling) {
    String name = renamed.get(column);
    Expr value = computed.get(column);
    Expr.Call call = calls.get(column);
    if (name != null) {
      return name;
    } else if (value instanceof Expr.ColumnRef key
        && shape.owner(key.column()) != null
        && !replaced.containsKey(key)) {
      // Spelled as it is in GROUP BY, it could mean an alias in ORDER BY.
      return reference(key.column(), spelling);
    } else if (value != null) {
      return write(value);
    } else if (call != null) {
      return spliced(call.span(), call.arguments());
    } else if (gone.contains(column) || column.isRest()) {
      throw new Refusal("it reads a column that the new form would not have");
    }
    return inputColumn(column, spelling);
  }

  private String inputColumn(Column column, String spelling) {
    Block.Input owner = shape.owner(column);
    if (owner == null) {
      checkNotCaptured(spelling);
      return spelling;
    } else if (isNameRepeated(column, owner)) {
      throw new Refusal("one of its subqueries gives two columns the same name");
    }
    String name = sql.name(shape.nameOf(column));
    String qualified = owner.name() == null ? name : sql.name(owner.name()) + "." + name;
    boolean bare =
        !qualifies && offers.getOrDefault(shape.nameOf(column).toLowerCase(Locale.ROOT), 0) < 2;
    return spells(spelling, qualified) || (bare && spells(spelling, name)) ? spelling : qualified;
  }

  private boolean isNameRepeated(Column column, Block.Input owner) {
    String name = shape.nameOf(column);
    return offers.getOrDefault(name.toLowerCase(Locale.ROOT), 0) > 1
        && owner.columns().stream()
            .anyMatch(other -> other != column && shape.nameOf(other).equals(name));
  }

  /**
   * Refuses the name of an enclosing query's column that could come to mean one of this block's. An
   * ON or a subquery in FROM does not see all the inputs, and may move to a place that does.
   */
  private void checkNotCaptured(String spelling) {
    if (isOffered(spelling)
        || shape.inputs().stream()
            .map(Block.Input::name)
            .anyMatch(
                name -> name != null && OuterReferences.hasQualifier(spelling, sql.name(name)))) {
      throw new Refusal("it reads an outer column by a name that one of its own tables has too");
    }
  }

  /** Whether an input, old or new, is known to have a column of this bare name. */
  private boolean isOffered(String spelling) {
    return offers.containsKey(spelling.replace("\"", "").toLowerCase(Locale.ROOT));
  }

  /** Whether an input may have such a column, be it one that the catalog does not list. */
  boolean mayBeOffered(String spelling) {
    return qualifies || isOffered(spelling);
  }

  /** An item of FROM, for a SELECT that may stand among the block's other inputs. */
  String write(Block.Input input) {
    if (input.relation() instanceof Relation.Derived derived) {
      new OuterReferences(sql, derived.query(), derived.outerColumns())
          .all()
          .forEach(reference -> checkNotCaptured(reference.ref().span().text()));
    }
    return sql.text(input.span());
  }

  /** Whether the author's spelling is this name, perhaps in capitals or in needless quotes. */
  static boolean spells(String spelling, String name) {
    return spelling.indexOf('"') < 0
        ? spelling.equalsIgnoreCase(name)
        : spelling.replace("\"", "").equals(name.replace("\"", ""));
  }

  private String subquery(Expr.Subquery subquery) {
    return sql.isWritten(subquery)
        ? spliced(subquery.span(), parts(subquery))
        : ExprPrinter.print(subquery, this);
  }

  /**
   * The operands of a subquery, and each place inside it that reads a column whose text changes.
   */
  private List<Expr> parts(Expr.Subquery subquery) {
    List<Expr> parts = new ArrayList<>(subquery.operands());
    parts.addAll(changedReferences(subquery.query(), subquery.outerColumns()));
    return parts;
  }

  /** The query's own text, as it reads this block's columns. */
  @Override
  public String rows(Expr.Subquery subquery) {
    return spliced(
        subquery.query().span(), changedReferences(subquery.query(), subquery.outerColumns()));
  }

  private List<Expr> changedReferences(Query query, List<Column> outerColumns) {
    List<Expr> changed = new ArrayList<>();
    OuterReferences references = new OuterReferences(sql, query, outerColumns);
    Set<Span> seen = new HashSet<>();
    for (OuterReferences.Reference reference : references.all()) {
      Expr.ColumnRef ref = reference.ref();
      String text = write(ref);
      if (text.equals(ref.span().text())) {
        continue;
      } else if (computed.containsKey(ref.column()) || calls.containsKey(ref.column())) {
        throw OuterReferences.cannotRename();
      }
      references.checkReplaceable(reference, text);
      if (seen.add(ref.span())) {
        changed.add(ref);
      }
    }
    return changed;
  }

  private String spliced(Span span, List<Expr> parts) {
    String text = splice(span, parts);
    if (text == null) {
      throw ExprPrinter.unprintable();
    }
    return text;
  }

  /** Null unless each part has a place of its own inside the span. An inlined alias has none. */
  private @Nullable String splice(Span span, List<Expr> parts) {
    List<Expr> inOrder = new ArrayList<>(parts);
    inOrder.sort((a, b) -> a.span().start() - b.span().start());
    List<Edit> edits = new ArrayList<>();
    int at = span.start();
    for (Expr part : inOrder) {
      Span place = part.span();
      if (!span.contains(place) || place.start() < at || place.equals(span)) {
        return null;
      }
      at = place.end();
      String text = inPlace(part);
      if (!text.equals(sql.text(place))) {
        edits.add(sql.edit(place, text));
      }
    }
    return sql.text(span, new Patch(edits));
  }
}
