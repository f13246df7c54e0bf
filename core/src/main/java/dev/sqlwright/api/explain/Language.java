package dev.sqlwright.api.explain;

import java.util.Locale;

/** The languages that explanations and pages are written in. */
public enum Language {
  ENGLISH,
  CHINESE;

  /** By name or code, such as "Chinese", "中文" or "zh_CN.UTF-8". Any other is English. */
  public static Language of(String nameOrCode) {
    String name = nameOrCode.strip().toLowerCase(Locale.ROOT);
    boolean chinese =
        name.contains("chinese")
            || name.contains("中文")
            || switch (name.split("[-_.]", -1)[0]) {
              case "zh", "zho", "chi", "cn", "mandarin", "汉语" -> true;
              default -> false;
            };
    return chinese ? CHINESE : ENGLISH;
  }
}
