/**
 * Turns Jinja (Airflow, dbt) and Go templates into SQL that keeps the positions of the file as
 * written.
 */
@NullMarked
package dev.sqlwright.cli.template;

import org.jspecify.annotations.NullMarked;
