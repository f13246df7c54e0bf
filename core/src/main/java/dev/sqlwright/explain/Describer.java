package dev.sqlwright.explain;

import static dev.sqlwright.api.explain.Sentence.Topic.COMBINE;
import static dev.sqlwright.api.explain.Sentence.Topic.COMPUTE;
import static dev.sqlwright.api.explain.Sentence.Topic.DISTINCT;
import static dev.sqlwright.api.explain.Sentence.Topic.FILTER;
import static dev.sqlwright.api.explain.Sentence.Topic.GROUP;
import static dev.sqlwright.api.explain.Sentence.Topic.RANK;
import static dev.sqlwright.api.explain.Sentence.Topic.SORT;

import dev.sqlwright.api.explain.Sentence;
import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Comparison;
import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Query;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.facts.UniqueKeys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells the clauses of a step as sentences, in the order in which they take effect. */
final class Describer {
  private final Words words;
  private final Names names;
  private final UniqueKeys keys;

  /** Grouping keys and ranks whose own sentence has said how they are computed. */
  private final Set<Column> introduced = new HashSet<>();

  Describer(Words words, Names names, UniqueKeys keys) {
    this.words = words;
    this.names = names;
    this.keys = keys;
  }

  Words words() {
    return words;
  }

  Names names() {
    return names;
  }

  UniqueKeys keys() {
    return keys;
  }

  /** The wording for expressions of the SELECT that {@code relation} belongs to. */
  Values values(Relation relation) {
    Relation at = relation;
    while (names.item(at) == null
        && !at.inputs().isEmpty()
        && !(at instanceof Relation.SetOperation)) {
      at = at.inputs().get(0);
    }
    Names.Item item = names.item(at);
    return new Values(words, names, item == null ? null : item.scope());
  }

  List<Sentence> describe(Relation relation) {
    List<Sentence> out = new ArrayList<>();
    describe(relation, values(relation), out);
    return out;
  }

  private void describe(Relation relation, Values values, List<Sentence> out) {
    if (relation instanceof Relation.Values rows && rows.columns().isEmpty()) {
      return;
    } else if (isFrom(relation)) {
      new FromClause(this, values, relation).describe(List.of(), out);
    } else if (relation instanceof Relation.Filter filter && isFrom(filter.input())) {
      FromClause from = new FromClause(this, values, filter.input());
      filter(from.describe(Exprs.conjuncts(filter.condition()), out), false, values, out);
    } else if (relation instanceof Relation.SetOperation operation) {
      combine(operation, out);
    } else if (relation instanceof Relation.Unary unary) {
      describe(unary.input(), values, out);
      clause(unary, values, out);
    }
  }

  private static boolean isFrom(Relation relation) {
    return relation instanceof Relation.Leaf
        || relation instanceof Relation.Derived
        || relation instanceof Relation.Join;
  }

  private void clause(Relation.Unary clause, Values values, List<Sentence> out) {
    if (clause instanceof Relation.Filter filter) {
      boolean groups = filter.clause() == Relation.Filter.Clause.HAVING;
      filter(Exprs.conjuncts(filter.condition()), groups, values, out);
    } else if (clause instanceof Relation.Aggregate aggregate) {
      out.add(group(aggregate, values));
    } else if (clause instanceof Relation.Window window) {
      rank(window, values, out);
    } else if (clause instanceof Relation.Project project) {
      compute(project, values, out);
    } else if (clause instanceof Relation.Distinct distinct) {
      out.add(distinct(distinct, values));
    } else if (clause instanceof Relation.Sort sort) {
      out.add(words.sentence(SORT, Phrase.SORTS, values.order(sort.keys())));
    } else if (clause instanceof Relation.Limit limit) {
      limit(limit, values, out);
    } else if (clause instanceof Relation.Reshape reshape) {
      out.add(reshape(reshape));
    }
  }

  private void filter(List<Expr> all, boolean groups, Values values, List<Sentence> out) {
    List<Expr> terms = new ArrayList<>();
    for (Expr term : all) {
      String leading = leadingRows(term);
      if (leading != null) {
        out.add(words.sentence(FILTER, Phrase.KEEPS_ONLY, leading));
      } else if (!isAlwaysTrue(term)) {
        terms.add(term);
      }
    }
    if (terms.isEmpty()) {
      return;
    }
    boolean any = terms.size() == 1 && terms.get(0) instanceof Expr.Or;
    List<Expr> listed = any ? Exprs.disjuncts(terms.get(0)) : terms;
    List<String> texts = words.cut(listed, values.conditions()::of, Phrase.AND_MORE);
    if (Words.fitInLine(texts)) {
      String condition = values.conditions().of(Exprs.and(terms, terms.get(0).span()));
      out.add(words.sentence(FILTER, groups ? Phrase.KEEPS_GROUPS : Phrase.KEEPS_ROWS, condition));
    } else if (any) {
      out.add(
          words.bullets(FILTER, groups ? Phrase.KEEPS_GROUPS_ANY : Phrase.KEEPS_ROWS_ANY, texts));
    } else {
      out.add(
          words.bullets(FILTER, groups ? Phrase.KEEPS_GROUPS_ALL : Phrase.KEEPS_ROWS_ALL, texts));
    }
  }

  /** The "1 = 1" that generated SQL starts its WHERE with. */
  private static boolean isAlwaysTrue(Expr term) {
    if (term instanceof Expr.Compare compare && compare.operator() == Comparison.EQUAL) {
      return wholeNumber(compare.left()) >= 0
          && wholeNumber(compare.left()) == wholeNumber(compare.right());
    }
    return term instanceof Expr.Literal literal && literal.value().equals("true");
  }

  /** Reads "n = 1" or "n <= 3" on a rank as what it does, even if another step did the ranking. */
  private @Nullable String leadingRows(Expr term) {
    if (!(term instanceof Expr.Compare compare)) {
      return null;
    }
    Relation.Window.Call ranking = names.ranking(Exprs.asColumn(Exprs.likely(compare.left())));
    int bound = wholeNumber(compare.right());
    int count =
        switch (compare.operator()) {
          case EQUAL -> bound == 1 ? 1 : 0;
          case LESS_OR_EQUAL -> bound;
          case LESS -> bound - 1;
          default -> 0;
        };
    if (ranking == null || count < 1) {
      return null;
    }
    Phrase rows = count == 1 ? Phrase.FIRST_ROW : Phrase.FIRST_ROWS;
    Phrase ranks = count == 1 ? Phrase.TOP_RANK : Phrase.TOP_RANKS;
    String kept = words.say(ranking.function().equals("row_number") ? rows : ranks, count);
    return new Values(words, names, null).within(kept, ranking);
  }

  /** The value of a small literal count, or -1. */
  private static int wholeNumber(Expr expr) {
    return expr instanceof Expr.Literal literal
            && literal.kind() == Expr.Literal.Kind.NUMBER
            && literal.value().length() < 10
            && literal.value().chars().allMatch(Character::isDigit)
        ? Integer.parseInt(literal.value())
        : -1;
  }

  private Sentence group(Relation.Aggregate aggregate, Values values) {
    if (aggregate.keys().isEmpty()) {
      return words.sentence(GROUP, Phrase.TOTALS);
    }
    String by = words.list(aggregate.keys(), key -> groupingKey(key, values));
    return aggregate.sets().size() < 2
        ? words.sentence(GROUP, Phrase.GROUPS, by)
        : words.sentence(GROUP, Phrase.GROUPS_IN_SETS, by, aggregate.sets().size());
  }

  private String groupingKey(Relation.Computed key, Values values) {
    String alias = names.alias(key.column());
    if (alias == null || values.isCopy(key.value())) {
      return values.formula(key.value());
    }
    introduced.add(key.column());
    return words.say(Phrase.GLOSS, CodeSpans.of(alias), values.full(key.value()));
  }

  private void rank(Relation.Window window, Values values, List<Sentence> out) {
    for (Relation.Window.Call call : window.calls()) {
      String alias = names.alias(call.column());
      if (alias != null && Names.isRanking(call)) {
        introduced.add(call.column());
        String rows = values.within(words.say(Phrase.THE_ROWS), call);
        Phrase phrase = call.function().equals("row_number") ? Phrase.NUMBERS : Phrase.RANKS;
        out.add(words.sentence(RANK, phrase, words.say(Phrase.NAMED, rows, CodeSpans.of(alias))));
      }
    }
  }

  private void compute(Relation.Project project, Values values, List<Sentence> out) {
    List<Relation.Computed> computed = Names.listed(project);
    computed.removeIf(
        output ->
            values.isCopy(output.value()) || introduced.contains(Exprs.asColumn(output.value())));
    if (computed.size() == 1) {
      Relation.Computed only = computed.get(0);
      out.add(words.sentence(COMPUTE, Phrase.COMPUTES, name(only), values.full(only.value())));
    } else if (!computed.isEmpty()) {
      List<String> texts =
          words.cut(
              computed,
              output -> words.say(Phrase.DEFINED, name(output), values.full(output.value())),
              Phrase.AND_MORE);
      out.add(words.bullets(COMPUTE, Phrase.COMPUTES_ALL, texts));
    }
  }

  private String name(Relation.Computed output) {
    return CodeSpans.of(names.of(output.column()));
  }

  private Sentence distinct(Relation.Distinct distinct, Values values) {
    if (distinct.on().isEmpty()) {
      return words.sentence(DISTINCT, Phrase.DISTINCT);
    }
    String on = words.list(distinct.on(), values::formula);
    String kept = words.say(Phrase.FOR_EACH, words.say(Phrase.FIRST_ROW), on);
    return words.sentence(DISTINCT, Phrase.KEEPS_ONLY, kept);
  }

  private void limit(Relation.Limit limit, Values values, List<Sentence> out) {
    if (limit.offset() != null) {
      out.add(words.sentence(SORT, Phrase.SKIPS, amount(limit.offset(), values)));
    }
    Expr count = limit.count();
    if (count != null) {
      Phrase exact = wholeNumber(count) == 1 ? Phrase.FIRST_ROW : Phrase.FIRST_ROWS;
      Phrase rows = UniqueKeys.isExact(limit) ? exact : Phrase.TOP_SHARE;
      boolean sorted = limit.input() instanceof Relation.Sort;
      String kept = words.say(rows, amount(count, values));
      out.add(words.sentence(SORT, sorted ? Phrase.KEEPS_ONLY : Phrase.KEEPS_ANY, kept));
    }
  }

  private static Object amount(Expr count, Values values) {
    return wholeNumber(count) >= 0 ? wholeNumber(count) : values.formula(count);
  }

  private Sentence reshape(Relation.Reshape reshape) {
    String made = words.list(reshape.outputs(), output -> CodeSpans.of(output.column().name()));
    return switch (reshape.operation()) {
      case "pivot" -> words.sentence(GROUP, Phrase.PIVOTS, made);
      case "unpivot" -> words.sentence(COMBINE, Phrase.UNPIVOTS, made);
      case "sample" -> words.sentence(FILTER, Phrase.SAMPLES);
      default -> words.sentence(COMPUTE, Phrase.RESHAPES, CodeSpans.of(reshape.operation()));
    };
  }

  private void combine(Relation.SetOperation operation, List<Sentence> out) {
    List<Query> branches = operation.branches();
    Phrase phrase =
        switch (operation.operator()) {
          case UNION -> operation.all() ? Phrase.UNION_ALL : Phrase.UNION;
          case INTERSECT -> Phrase.INTERSECT;
          case EXCEPT -> operation.all() ? Phrase.EXCEPT_ALL : Phrase.EXCEPT;
        };
    List<Sentence> parts = new ArrayList<>();
    int shown = words.shown(branches.size());
    for (int i = 0; i < shown; i++) {
      List<Sentence> part = describe(branches.get(i).root());
      parts.add(new Sentence(COMBINE, words.say(Phrase.PART, i + 1), part));
    }
    if (shown < branches.size()) {
      parts.add(words.sentence(COMBINE, Phrase.MORE_PARTS, branches.size() - shown));
    }
    out.add(new Sentence(COMBINE, words.say(phrase, branches.size()), parts));
  }
}
