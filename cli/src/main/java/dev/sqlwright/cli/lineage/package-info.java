/** The lineage and impact commands, and their renderers. */
@NullMarked
package dev.sqlwright.cli.lineage;

import org.jspecify.annotations.NullMarked;
