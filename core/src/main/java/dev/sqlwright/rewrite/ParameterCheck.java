package dev.sqlwright.rewrite;

import dev.sqlwright.bound.Expr;
import dev.sqlwright.bound.Exprs;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.Trees;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.facts.Facts;
import dev.sqlwright.sql.Patch;
import dev.sqlwright.sql.Refusal;
import dev.sqlwright.text.Span;
import java.util.List;

/** The caller sends the same values for a rewrite, and each must arrive where it did. */
final class ParameterCheck {
  private ParameterCheck() {}

  static void checkPatch(Facts facts, Patch patch) {
    // Each ? or %s takes the next value.
    for (Span mark : anonymousParameters(facts)) {
      if (patch.edits().stream().anyMatch(edit -> edit.span().contains(mark))) {
        throw movesParameter();
      }
    }
  }

  static void checkMarks(Facts old, Facts facts) {
    if (anonymousParameters(facts).size() != anonymousParameters(old).size()) {
      throw movesParameter();
    } else if (!numberedParameters(facts).containsAll(numberedParameters(old))) {
      throw new Refusal("it would drop a numbered parameter, whose value the caller still sends");
    } else if (repeatsKeyWithParameter(facts) && !repeatsKeyWithParameter(old)) {
      throw new Refusal(
          "it would write a grouping key with a parameter twice, which some drivers cannot send");
    }
  }

  static void checkTypes(Facts old, Facts facts) {
    if (!old.dialect().has(Capability.DISTRIBUTION_KEYS)
        && !NumberedParameters.keepTheirTypes(old, facts)) {
      throw new Refusal(
          "another use of a numbered parameter would come first, and decide its type");
    }
  }

  private static List<String> numberedParameters(Facts facts) {
    return Trees.parameters(facts.relations()).stream()
        .filter(Expr.Parameter::isNumbered)
        .map(Expr.Parameter::name)
        .toList();
  }

  private static boolean repeatsKeyWithParameter(Facts facts) {
    List<Expr.Parameter> marks =
        Trees.parameters(facts.relations()).stream()
            .filter(mark -> mark.isAnonymous() || mark.mayBeNumberedApart())
            .toList();
    return !marks.isEmpty()
        && facts.relations().stream()
            .flatMap(
                relation -> Exprs.all(Expr.ColumnRef.class, Trees.expressions(relation)).stream())
            .anyMatch(ref -> spellsKeyAgain(ref, marks, facts));
  }

  private static boolean spellsKeyAgain(
      Expr.ColumnRef ref, List<Expr.Parameter> marks, Facts facts) {
    Expr key =
        facts.origins().producer(ref.column()) instanceof Relation.Aggregate
            ? facts.origins().definition(ref.column())
            : null;
    return key != null
        && marks.stream()
            .map(Expr::span)
            .anyMatch(
                mark ->
                    key.span().contains(mark)
                        && !ref.span().contains(mark)
                        && ref.span().text().contains(mark.text()));
  }

  private static List<Span> anonymousParameters(Facts facts) {
    return Trees.parameters(facts.relations()).stream()
        .filter(Expr.Parameter::isAnonymous)
        .map(Expr::span)
        .toList();
  }

  private static Refusal movesParameter() {
    return new Refusal("it would move or repeat a parameter that has no name");
  }
}
