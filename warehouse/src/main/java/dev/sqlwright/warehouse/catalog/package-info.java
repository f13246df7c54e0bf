/** Catalogs that come from a cluster: read live, or kept in a table repository. */
@NullMarked
package dev.sqlwright.warehouse.catalog;

import org.jspecify.annotations.NullMarked;
