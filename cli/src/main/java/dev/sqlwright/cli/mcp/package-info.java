/** The commands as tools of a Model Context Protocol server. */
@NullMarked
package dev.sqlwright.cli.mcp;

import org.jspecify.annotations.NullMarked;
