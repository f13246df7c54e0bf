/** What users declare about their tables, rules and prices. */
@NullMarked
package dev.sqlwright.config;

import org.jspecify.annotations.NullMarked;
