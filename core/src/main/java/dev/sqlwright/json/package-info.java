/** Results as JSON. */
@NullMarked
package dev.sqlwright.json;

import org.jspecify.annotations.NullMarked;
