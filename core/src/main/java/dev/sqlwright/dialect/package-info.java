/** What differs between the SQL dialects, as data: capabilities, quoting and function traits. */
@NullMarked
package dev.sqlwright.dialect;

import org.jspecify.annotations.NullMarked;
