package dev.sqlwright.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class NearestTest {
  private static final List<String> KNOWN = List.of("lint", "lineage", "sales.orders");

  @Test
  void findsSlipsAndPartsOfNames() {
    assertThat(Nearest.name("LNIT", KNOWN)).contains("lint");
    assertThat(Nearest.name("orders", KNOWN)).contains("sales.orders");
    assertThat(Nearest.hint("linage", KNOWN)).isEqualTo("; did you mean lineage?");
  }

  @Test
  void suggestsNothingFarAway() {
    assertThat(Nearest.hint("customers", KNOWN)).isEmpty();
  }

  @Property(tries = 50, seed = "1")
  void oneExtraLetterIsASlip(@ForAll @AlphaChars @StringLength(min = 1, max = 20) String name) {
    assertThat(Nearest.name(name + "x", List.of(name))).contains(name);
  }
}
