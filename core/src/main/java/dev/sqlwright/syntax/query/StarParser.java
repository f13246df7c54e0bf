package dev.sqlwright.syntax.query;

import dev.sqlwright.dialect.Capability;
import dev.sqlwright.syntax.expression.OperandParser;
import dev.sqlwright.syntax.grammar.Grammar;
import dev.sqlwright.syntax.grammar.ImpliedNodes;
import dev.sqlwright.syntax.lexer.Token;
import dev.sqlwright.syntax.lexer.Tokens;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.Identifier;
import dev.sqlwright.syntax.tree.Name;
import dev.sqlwright.syntax.tree.SelectItem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An asterisk, with what it leaves out, replaces or renames. */
public final class StarParser {
  private final Grammar grammar;
  private final Tokens in;

  public StarParser(Grammar grammar, Tokens in) {
    this.grammar = grammar;
    this.in = in;
  }

  /** From the asterisk on. */
  public Expression star(@Nullable Expression qualifier, int start) {
    in.next();
    List<Name> except = List.of();
    List<SelectItem> replace = List.of();
    List<Expression.Star.Rename> rename = List.of();
    String ilike = null;
    while (in.token.isWord() && in.token != Token.FROM) {
      if (except.isEmpty() && atExclusion()) {
        except = exclusions();
      } else if (replace.isEmpty() && in.at("replace") && in.peek() == Token.OPEN) {
        in.next();
        in.next();
        replace = replacements();
      } else if (rename.isEmpty() && in.has(Capability.STAR_EXCLUDE) && in.accept("rename")) {
        rename = renames();
      } else if (ilike == null && in.has(Capability.STAR_EXCLUDE) && in.accept(Token.ILIKE)) {
        ilike = grammar.names.string();
      } else {
        break;
      }
    }
    return new Expression.Star(qualifier, except, replace, rename, ilike, start, in.previousEnd);
  }

  private List<SelectItem> replacements() {
    List<SelectItem> items = grammar.selects.items();
    for (SelectItem item : items) {
      if (item.alias() == null) {
        throw in.error(item.start(), item.end(), "expected AS and the column that this replaces");
      }
    }
    in.closeList();
    return items;
  }

  private boolean atExclusion() {
    if (in.token == Token.EXCLUDE) {
      in.require(Capability.STAR_EXCLUDE, "`* EXCLUDE`");
      return true;
    }
    if (in.token != Token.EXCEPT || in.peek() != Token.OPEN) {
      return false;
    }
    Tokens.Mark except = in.mark();
    in.next();
    boolean setOperation = grammar.queries.atQueryInParentheses();
    in.reset(except);
    if (!setOperation) {
      in.require(Capability.STAR_EXCEPT, "`* EXCEPT`");
    }
    return !setOperation;
  }

  private List<Name> exclusions() {
    in.next();
    boolean parenthesized = in.accept(Token.OPEN);
    // Without parentheses Redshift takes a list, and Snowflake one name.
    boolean several = parenthesized || in.has(Capability.DISTRIBUTION_KEYS);
    List<Name> names = new ArrayList<>();
    do {
      names.add(grammar.names.name());
    } while (several
        && (parenthesized || atCommaAndLoneName())
        && in.accept(Token.COMMA)
        && in.token != Token.CLOSE);
    if (parenthesized) {
      in.closeList();
    }
    return names;
  }

  private boolean atCommaAndLoneName() {
    if (in.token != Token.COMMA || !OperandParser.startsValue(in.peek())) {
      return false;
    }
    Token following = in.peek(2);
    return following == Token.COMMA || following == Token.FROM || following == Token.INTO;
  }

  /** Redshift's {@code SELECT *, 1 AS x EXCLUDE a}, which applies to the stars of the list. */
  void excludeAfterList(SelectBuilder select) {
    exclude(select, exclusions());
  }

  /** Redshift's EXCLUDE belongs to the whole list, even where the last item is a star. */
  void extendLastExclusion(SelectBuilder select) {
    int last = select.items.size() - 1;
    if (last > 0
        && select.items.get(last).expression() instanceof Expression.Star star
        && !star.except().isEmpty()
        && select.items.subList(0, last).stream()
            .anyMatch(item -> writtenName(item) == null || isAmong(item, star.except()))) {
      exclude(select, star.except());
    }
  }

  private static void exclude(SelectBuilder select, List<Name> excluded) {
    List<SelectItem> kept = new ArrayList<>();
    for (SelectItem item : select.items) {
      if (item.expression() instanceof Expression.Star star && !star.except().equals(excluded)) {
        Expression narrowed =
            new Expression.Star(
                star.qualifier(),
                ImpliedNodes.concat(star.except(), excluded),
                star.replace(),
                star.rename(),
                star.ilike(),
                star.start(),
                star.end());
        kept.add(ImpliedNodes.item(narrowed));
      } else if (!isAmong(item, excluded)) {
        kept.add(item);
      }
    }
    select.items = kept;
    select.excluded = excluded;
  }

  /** Null for a star, and where the engine makes up the name. */
  private static @Nullable Identifier writtenName(SelectItem item) {
    return item.alias() == null && item.expression() instanceof Expression.ColumnRef column
        ? column.parts().get(column.parts().size() - 1)
        : item.alias();
  }

  private static boolean isAmong(SelectItem item, List<Name> names) {
    Identifier output = writtenName(item);
    for (Name name : names) {
      if (output != null && name.last().lower().equals(output.lower())) {
        return true;
      }
    }
    return false;
  }

  private List<Expression.Star.Rename> renames() {
    boolean several = in.accept(Token.OPEN);
    List<Expression.Star.Rename> renames = new ArrayList<>();
    do {
      renames.add(rename());
    } while (several && in.accept(Token.COMMA));
    if (several) {
      in.closeList();
    }
    return renames;
  }

  Expression.Star.Rename rename() {
    Identifier from = grammar.names.identifier();
    in.accept(Token.AS);
    return new Expression.Star.Rename(from, grammar.names.identifier());
  }
}
