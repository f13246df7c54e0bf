/** Lineage as OpenLineage run events, for data catalogs. */
@NullMarked
package dev.sqlwright.cli.openlineage;

import org.jspecify.annotations.NullMarked;
