package dev.sqlwright.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.syntax.tree.Expression;
import dev.sqlwright.syntax.tree.FromItem;
import dev.sqlwright.syntax.tree.Node;
import dev.sqlwright.syntax.tree.Nodes;
import dev.sqlwright.syntax.tree.Query;
import dev.sqlwright.syntax.tree.Statement;
import dev.sqlwright.text.Source;
import dev.sqlwright.text.Span;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeTest {
  /** The braces show the extent of each operator, join and set operation, and are not parsed. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = " : ",
      quoteCharacter = '¤',
      textBlock =
          """
          REDSHIFT : SELECT {a OR {b AND {NOT {c = {d + {e * f}}}}}}
          REDSHIFT : SELECT {{a - b} - c}, {a - ({b - c})}, {({a + b}) * c}
          REDSHIFT : SELECT {a AND b AND c}, {({a OR b}) AND c}
          REDSHIFT : SELECT {{a BETWEEN {b + 1} AND c} AND d}
          REDSHIFT : SELECT {{a = b} IS NULL}, {NOT {a IS NULL}}, {NOT {a IN (1, 2)}}
          REDSHIFT : SELECT {{a || b} LIKE {c || d} ESCAPE 'x'}, {a || {b + c}}
          REDSHIFT : SELECT {-{1::text}}, {-2 ^ 2}, {{-a} * b}, {a * {b ^ c}}
          REDSHIFT : SELECT {a + {{b::timestamp} AT TIME ZONE 'UTC'}}
          REDSHIFT : SELECT {a<-1}, {a!=-1}, {a=?}, {a~~b}
          BIGQUERY : SELECT {{a * b} ^ c}, {{a[0]} + 1}
          SNOWFLAKE : SELECT {{a:b.c::int} + 1}
          SPARK : SELECT {{a DIV b} + c}, {! {a <=> b}}
          REDSHIFT : {SELECT 1 UNION {SELECT 2 INTERSECT SELECT 3}}
          REDSHIFT : {{SELECT 1 UNION ALL SELECT 2 UNION ALL SELECT 3} MINUS SELECT 4} ORDER BY 1
          REDSHIFT : SELECT ({(SELECT 1) UNION (SELECT 2)}), {(SELECT 1) + 2}
          REDSHIFT : SELECT * FROM {{a JOIN b ON x} LEFT JOIN c ON y}, {d CROSS JOIN e}
          REDSHIFT : SELECT * FROM {a JOIN {b JOIN c ON x} ON y}
          REDSHIFT : SELECT * FROM {a LEFT JOIN ({b JOIN c USING (k)}) ON y}
          """)
  void groupsAsTheVendorDoes(Dialect dialect, String braced) {
    String sql = braced.replaceAll("[{}]", "");
    assertThat(braced(only(sql, dialect), sql)).isEqualTo(braced);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " : ",
      quoteCharacter = '¤',
      textBlock =
          """
          REDSHIFT : 'it''s' : it's
          REDSHIFT : 'it\\'s \\101' : it's A
          POSTGRES : 'a\\b' : a\\b
          POSTGRES : E'\\x41\\u00e9' : Aé
          POSTGRES : $x$a $$ 'b$x$ : a $$ 'b
          TRINO : 'a\\' : a\\
          BIGQUERY : r'\\d+' : \\d+
          BIGQUERY : '''a'b''' : a'b
          BIGQUERY : "a" 'b' : ab
          SPARK : '50\\%' : 50\\%
          SNOWFLAKE : '-- /* ; 😀' : -- /* ; 😀
          """)
  void readsAStringAsTheVendorDoes(Dialect dialect, String literal, String value) {
    Statement.Select statement = (Statement.Select) only("SELECT " + literal, dialect);
    Expression item = ((Query.Select) statement.query()).items().get(0).expression();
    assertThat(((Expression.Literal) item).value()).isEqualTo(value);
  }

  @Test
  void offsetsCountCharactersAfterAnyThatAreNotLatin() {
    String sql =
        "SELECT '😀' AS 名前;\u00A0\uFEFFSELECT é -- 注\r\n; /* a /* b */ c */ SELECT \"x;y\"";
    Source source = Source.of("test", sql);
    assertThat(Parser.parse(source, Dialect.REDSHIFT).statements())
        .extracting(statement -> statement.span().text())
        .containsExactly("SELECT '😀' AS 名前", "SELECT é", "SELECT \"x;y\"");
    assertThat(Parser.comments(source, Dialect.REDSHIFT))
        .extracting(Span::text)
        .containsExactly("-- 注", "/* a /* b */ c */");
  }

  @Test
  void theStatementsOfAProcedureFollowItInOrder() {
    String sql =
        """
        CREATE PROCEDURE p() AS $$
        BEGIN
          IF count(*) > 0 FROM t THEN DELETE FROM u; END IF;
          EXECUTE 'TRUNCATE v';
          EXECUTE 'TRUNCATE ' || w;
        END $$ LANGUAGE plpgsql""";
    assertThat(Parser.parse(Source.of("test", sql), Dialect.REDSHIFT).statements())
        .extracting(s -> s.span().position().line() + " " + s.getClass().getSimpleName())
        .containsExactly("1 CreateRoutine", "3 Select", "3 Delete", "4 Truncate", "5 DynamicSql");
  }

  private static Statement only(String sql, Dialect dialect) {
    Script script = Parser.parse(Source.of("test", sql), dialect);
    assertThat(script.errors()).isEmpty();
    assertThat(script.statements()).hasSize(1);
    return script.statements().get(0);
  }

  private static String braced(Node node, String sql) {
    List<Node> children =
        Nodes.children(node).stream().sorted(Comparator.comparingInt(Node::start)).toList();
    StringBuilder text = new StringBuilder();
    int at = node.start();
    for (Node child : children) {
      text.append(sql, at, child.start()).append(braced(child, sql));
      at = child.end();
    }
    text.append(sql, at, node.end());
    return groups(node) ? "{" + text + "}" : text.toString();
  }

  private static boolean groups(Node node) {
    return node instanceof Expression.Call
        || node instanceof Expression.And
        || node instanceof Expression.Or
        || node instanceof Expression.Cast
        || node instanceof Expression.InList
        || node instanceof Query.SetOperation
        || node instanceof FromItem.Join;
  }
}
