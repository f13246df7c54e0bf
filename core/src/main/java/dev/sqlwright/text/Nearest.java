package dev.sqlwright.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds what a mistyped name was meant to be, ignoring letter case. */
public final class Nearest {
  private record Candidate(String name, int distance) {}

  private Nearest() {}

  /** Up to {@code limit} known names that are close enough to be a slip, the closest first. */
  public static List<String> names(String typed, Collection<String> known, int limit) {
    return ranked(typed, known).stream()
        .filter(candidate -> isSlip(typed, candidate))
        .limit(limit)
        .map(Candidate::name)
        .toList();
  }

  /** The closest known name, if it is close enough to be a slip. */
  public static Optional<String> name(String typed, Collection<String> known) {
    return names(typed, known, 1).stream().findFirst();
  }

  /** {@code "; did you mean x?"} to append to a message, or nothing when no name is close. */
  public static String hint(String typed, Collection<String> known) {
    return name(typed, known).map(name -> "; did you mean " + name + "?").orElse("");
  }

  private static boolean isSlip(String typed, Candidate candidate) {
    return candidate.distance() <= Math.max(1, (typed.length() + 1) / 3)
        || (typed.length() >= 3 && lower(candidate.name()).contains(lower(typed)));
  }

  private static List<Candidate> ranked(String typed, Collection<String> known) {
    List<Candidate> candidates = new ArrayList<>();
    for (String name : known) {
      candidates.add(new Candidate(name, distance(lower(typed), lower(name))));
    }
    candidates.sort(Comparator.comparingInt(Candidate::distance).thenComparing(Candidate::name));
    return candidates;
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Edit distance, where swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
