package dev.sqlwright.api;

import java.util.List;

/** What an analysis returns. Its record components are the fields of the command's JSON. */
public interface Result {
  /** Input that could not be read or understood. The rest of the result covers everything else. */
  List<Problem> errors();
}
