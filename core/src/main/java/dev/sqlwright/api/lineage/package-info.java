/** Where each table and column comes from, and what a change to one reaches. */
@NullMarked
package dev.sqlwright.api.lineage;

import org.jspecify.annotations.NullMarked;
