package dev.sqlwright;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.sqlwright.api.Sqlwright;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayeringTest {
  /**
   * Each uses only those before it. Every package that is not listed is a feature, and comes last.
   */
  private static final List<String> LAYERS =
      List.of(
          "work",
          "text",
          "dialect",
          "syntax",
          "catalog",
          "config",
          "json",
          "bound",
          "bind",
          "facts",
          "estimate");

  private static final List<String> INTERNAL =
      List.of("syntax", "bound", "bind", "facts", "estimate");

  private static final JavaClasses CORE =
      new ClassFileImporter()
          .importUrl(Sqlwright.class.getProtectionDomain().getCodeSource().getLocation());

  private static String layerOf(JavaClass type) {
    String[] parts = type.getBaseComponentType().getPackageName().split("\\.", -1);
    return parts.length > 2 && parts[1].equals("sqlwright") ? parts[2] : "";
  }

  @Test
  void eachLayerUsesOnlyThoseBeforeIt() {
    for (int i = 0; i < LAYERS.size(); i++) {
      List<String> allowed = LAYERS.subList(0, i + 1);
      noClasses()
          .that()
          .resideInAPackage("dev.sqlwright." + LAYERS.get(i) + "..")
          .should()
          .dependOnClassesThat(
              describe(
                  "are in a later layer",
                  type ->
                      !List.of("", "api").contains(layerOf(type))
                          && !allowed.contains(layerOf(type))))
          .check(CORE);
    }
  }

  @Test
  void nothingBelowTheEntryPointUsesIt() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.sqlwright.api")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Sqlwright.class)
        .check(CORE);
  }

  @Test
  void theApiShowsNoInternalType() {
    List<JavaMember> shown =
        CORE.stream()
            .filter(
                type ->
                    layerOf(type).equals("api")
                        && type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
            .toList();
    assertThat(shown)
        .isNotEmpty()
        .filteredOn(
            member ->
                member.getAllInvolvedRawTypes().stream()
                    .anyMatch(type -> INTERNAL.contains(layerOf(type))))
        .isEmpty();
  }

  @Test
  void coreNeverPrintsOrUsesTheNetwork() {
    noClasses()
        .should()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .orShould()
        .dependOnClassesThat()
        .resideInAPackage("java.net.http..")
        .check(CORE);
  }
}
