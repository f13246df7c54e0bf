/** What can be proved about a bound statement, one class per fact. */
@NullMarked
package dev.sqlwright.facts;

import org.jspecify.annotations.NullMarked;
