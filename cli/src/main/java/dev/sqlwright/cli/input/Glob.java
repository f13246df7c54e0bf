package dev.sqlwright.cli.input;

import dev.sqlwright.cli.io.Failure;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.regex.PatternSyntaxException;

/**
 * A path pattern much as in .gitignore: it matches a file or any folder above it, and one without a
 * slash matches at any depth.
 */
public final class Glob {
  private final Path base;
  private final PathMatcher matcher;
  private final PathMatcher withoutFolders;

  /** {@code pattern} is relative to the folder {@code base}. */
  public Glob(String pattern, Path base) {
    String bare = pattern.replaceAll("^\\.?/|/$", "");
    String glob = pattern.replaceAll("/$", "").contains("/") ? bare : "**/" + bare;
    this.base = base.normalize();
    try {
      matcher = base.getFileSystem().getPathMatcher("glob:" + glob);
      // Java's "**/" needs at least one folder; people expect it to match none as well.
      withoutFolders = base.getFileSystem().getPathMatcher("glob:" + glob.replace("**/", ""));
    } catch (PatternSyntaxException e) {
      throw new Failure(pattern + " is not a valid glob: " + e.getDescription());
    }
  }

  boolean matches(Path file) {
    Path normal = file.normalize();
    if (!normal.startsWith(base)) {
      return false;
    }
    for (Path path = base.relativize(normal); path != null; path = path.getParent()) {
      if (matcher.matches(path) || withoutFolders.matches(path)) {
        return true;
      }
    }
    return false;
  }
}
