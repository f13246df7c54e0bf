package dev.sqlwright.lint;

import dev.sqlwright.api.lint.RuleDoc;

/** One check. It asks for facts, and reports what they prove. */
interface Rule {
  RuleDoc doc();

  void check(Inspection inspection);
}
