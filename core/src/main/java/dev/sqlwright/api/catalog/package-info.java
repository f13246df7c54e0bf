/** What the catalog commands report. */
@NullMarked
package dev.sqlwright.api.catalog;

import org.jspecify.annotations.NullMarked;
