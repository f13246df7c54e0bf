package dev.sqlwright.decompose;

import dev.sqlwright.bound.Column;
import dev.sqlwright.bound.Definition;
import dev.sqlwright.bound.Relation;
import dev.sqlwright.bound.TableReference;
import dev.sqlwright.bound.Write;
import dev.sqlwright.dialect.Capability;
import dev.sqlwright.dialect.Dialect;
import dev.sqlwright.facts.Facts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Makes up names that nothing in the query or its views has. */
final class Names {
  /** Well within PostgreSQL's 63 bytes, with room for a prefix and a number. */
  private static final int LONGEST_STEM = 40;

  private final Dialect dialect;
  private final IdentityHashMap<Object, String> locals = new IdentityHashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> lastNumber = new HashMap<>();

  Names(Subject subject) {
    dialect = subject.dialect;
    Map<String, Definition> views = new HashMap<>();
    for (Definition definition : subject.facts.statement().definitions()) {
      if (definition.view() == null) {
        take(definition.name());
      }
    }
    for (Relation relation : subject.facts.relations()) {
      if (relation instanceof Relation.Scan scan) {
        take(scan.reference().written().table());
      } else if (relation instanceof Relation.Use use && use.definition().view() != null) {
        // A view that stays must not be hidden by the CTE of another of the same name.
        String name = use.reference().written().table().toLowerCase(Locale.ROOT);
        Definition other = views.put(name, use.definition());
        if (other != null && other != use.definition()) {
          take(name);
        }
      }
    }
    for (Write write : subject.facts.statement().writes()) {
      take(write.target().name().table());
    }
  }

  static String columnPrefix(Facts facts) {
    Set<String> used = new HashSet<>();
    for (Relation relation : facts.relations()) {
      if (relation instanceof Relation.Leaf || relation instanceof Relation.Project) {
        for (Column column : relation.columns()) {
          if (column.name().regionMatches(true, 0, "sw", 0, 2)) {
            used.add(
                column
                    .name()
                    .substring(0, column.name().indexOf('_') + 1)
                    .toLowerCase(Locale.ROOT));
          }
        }
      }
    }
    String prefix = "sw_";
    for (int number = 2; used.contains(prefix); number++) {
      prefix = "sw" + number + "_";
    }
    return prefix;
  }

  private void take(String name) {
    taken.add(name.toLowerCase(Locale.ROOT));
  }

  /**
   * A temp table's name, as SQL. No permanent Redshift table can start with #, so dropping it can
   * never hit one. In PostgreSQL the same spelling, quoted, hides no table that people would name.
   */
  String stage(String of) {
    String name = fresh("#sw_" + stem(of));
    return dialect.has(Capability.HASH_TEMP_TABLES) ? name : '"' + name + '"';
  }

  /** The name of the CTE that stands for a view, as SQL. */
  String view(Definition view) {
    return local(view, shortName(view));
  }

  /** An alias for a table that would otherwise share its name with another, as SQL. */
  String alias(TableReference reference) {
    return local(reference, "sw_" + reference.written());
  }

  static String shortName(Definition definition) {
    return definition.view() == null ? definition.name() : definition.view().name().table();
  }

  private String local(Object owner, String wanted) {
    return locals.computeIfAbsent(owner, o -> dialect.quote(fresh(stem(wanted))));
  }

  private String fresh(String wanted) {
    int number = lastNumber.getOrDefault(wanted, 1);
    String name = wanted;
    while (!taken.add(name)) {
      name = wanted + "_" + ++number;
    }
    lastNumber.put(wanted, number);
    return name;
  }

  private static String stem(String name) {
    StringBuilder stem = new StringBuilder();
    for (int i = 0; i < name.length() && stem.length() < LONGEST_STEM; i++) {
      char c = Character.toLowerCase(name.charAt(i));
      stem.append((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ? c : '_');
    }
    return stem.isEmpty() ? "t" : stem.toString();
  }
}
