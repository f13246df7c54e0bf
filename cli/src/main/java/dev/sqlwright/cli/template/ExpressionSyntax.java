package dev.sqlwright.cli.template;

import com.hubspot.jinjava.el.ext.AstNamedParameter;
import com.hubspot.jinjava.el.ext.ExtendedParser;
import java.util.ArrayList;
import java.util.List;
import jinjava.de.odysseus.el.tree.impl.Builder;
import jinjava.de.odysseus.el.tree.impl.Parser;
import jinjava.de.odysseus.el.tree.impl.Scanner.ScanException;
import jinjava.de.odysseus.el.tree.impl.Scanner.Symbol;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import jinjava.de.odysseus.el.tree.impl.ast.AstParameters;
import jinjava.de.odysseus.el.tree.impl.ast.AstUnary;
import org.jspecify.annotations.Nullable;

/** jinjava's expression parser, corrected where it reads differently from Python's Jinja. */
final class ExpressionSyntax extends ExtendedParser {
  /** {@code f(x)} is read as a method of this object, so that every call reaches one resolver. */
  static final String FUNCTIONS = "functions:";

  static final class Trees extends Builder {
    private static final long serialVersionUID = 1;

    Trees() {
      super(Feature.METHOD_INVOCATIONS, Feature.NULL_PROPERTIES, Feature.VARARGS);
    }

    @Override
    protected Parser createParser(String expression) {
      return new ExpressionSyntax(this, expression);
    }
  }

  private ExpressionSyntax(Builder builder, String expression) {
    super(builder, expression);
  }

  /** {@code not a in b} negates the whole comparison. */
  @Override
  protected AstNode eq(boolean required) throws ScanException, ParseException {
    if (getToken().getSymbol() != Symbol.NOT) {
      return super.eq(required);
    }
    consumeToken();
    return createAstUnary(eq(true), AstUnary.NOT);
  }

  /** The result of a call can be called, as in {@code adapter.dispatch('m')(x)}. */
  @Override
  protected @Nullable AstNode value() throws ScanException, ParseException {
    AstNode value = super.value();
    return value != null && getToken().getSymbol() == Symbol.LPAREN
        ? createAstMethod(createAstDot(value, "call", false), params())
        : value;
  }

  /** Without this, {@code a if b else c(d)} would call a function named {@code b:c}. */
  @Override
  protected AstNode nonliteral() throws ScanException, ParseException {
    if (getToken().getSymbol() != Symbol.IDENTIFIER) {
      return super.nonliteral();
    }
    String name = consumeToken().getImage();
    if (name.equals(INTERPRETER)) {
      fail("another name");
    }
    return getToken().getSymbol() == Symbol.LPAREN
        ? createAstMethod(createAstDot(identifier(FUNCTIONS), name, false), params())
        : identifier(name);
  }

  /** Allows a closing comma, and gives {@code name=a ~ b} the whole of {@code a ~ b}. */
  @Override
  protected AstParameters params(Symbol open, Symbol close) throws ScanException, ParseException {
    consumeToken(open);
    List<AstNode> items = new ArrayList<>();
    for (AstNode item = item(); item != null; item = item()) {
      items.add(item);
      if (getToken().getSymbol() != Symbol.COMMA) {
        break;
      }
      consumeToken();
    }
    consumeToken(close);
    return createAstParameters(items);
  }

  private @Nullable AstNode item() throws ScanException, ParseException {
    if (getToken().getSymbol() != Symbol.IDENTIFIER
        || lookahead(0).getSymbol() != Symbol.EXTENSION
        || !"=".equals(lookahead(0).getImage())) {
      return expr(false);
    }
    String name = consumeToken().getImage();
    consumeToken();
    return new AstNamedParameter(identifier(name), expr(true));
  }
}
