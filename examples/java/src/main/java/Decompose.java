import dev.sqlwright.api.Sqlwright;
import dev.sqlwright.catalog.*;

public class Decompose {
  public static void main(String[] args) {
    TableDraft orders =
        TableDraft.named("orders")
            .rows(2_000_000_000)
            .column("day", "date")
            .column("amount", "int")
            .column("note", "varchar(500)");
    Sqlwright sqlwright = Sqlwright.builder().catalog(CatalogBuilder.of(orders)).build();
    System.out.println(
        sqlwright.decompose("SELECT SUM(amount) FROM orders WHERE day >= '2024-01-01'").script());
  }
}
