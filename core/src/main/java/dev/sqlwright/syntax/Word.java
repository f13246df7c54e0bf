package dev.sqlwright.syntax;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One spelling of a word. Spellings are shared, so that a word met before allocates nothing. */
final class Word {
  private static final Map<String, Token> KEYWORDS = keywords();
  private static final int SLOT_BITS = 15;
  private static final int LONGEST_SHARED = 128;

  /**
   * Threads share it without locks: words are immutable, and a lost write only costs an allocation.
   * A word has two possible slots and never probes further, so no input can slow it down.
   */
  private static final @Nullable Word[] SHARED = new Word[1 << SLOT_BITS];

  static final Word NONE = of("");

  final String text;
  final String lower;
  final Token token;
  private final byte[] bytes;
  private final int hash;

  private Word(String text, byte[] bytes, int hash) {
    this.text = text;
    this.lower = text.toLowerCase(Locale.ROOT);
    this.token = KEYWORDS.getOrDefault(lower, Token.WORD);
    this.bytes = bytes;
    this.hash = hash;
  }

  static Word of(String text) {
    return new Word(text, new byte[0], 0);
  }

  /** The word with these Latin-1 characters; {@code hash} is any function of them alone. */
  static Word of(byte[] source, int start, int end, int hash) {
    int slot = (hash * 0x9E3779B9) >>> (Integer.SIZE - SLOT_BITS);
    Word first = SHARED[slot];
    if (first != null && first.hash == hash && first.spells(source, start, end)) {
      return first;
    }
    return findOrAdd(source, start, end, hash, slot);
  }

  private static Word findOrAdd(byte[] source, int start, int end, int hash, int slot) {
    Word second = SHARED[slot ^ 1];
    if (second != null && second.hash == hash && second.spells(source, start, end)) {
      return second;
    }
    String text = new String(source, start, end - start, StandardCharsets.ISO_8859_1);
    Word word = new Word(text, text.getBytes(StandardCharsets.ISO_8859_1), hash);
    if (text.length() <= LONGEST_SHARED) {
      Word displaced = SHARED[slot];
      if (displaced != null) {
        SHARED[slot ^ 1] = displaced;
      }
      SHARED[slot] = word;
    }
    return word;
  }

  private boolean spells(byte[] source, int start, int end) {
    byte[] own = bytes;
    if (own.length != end - start) {
      return false;
    }
    for (int i = 0; i < own.length; i++) {
      if (own[i] != source[start + i]) {
        return false;
      }
    }
    return true;
  }

  private static Map<String, Token> keywords() {
    Map<String, Token> keywords = new HashMap<>(256);
    for (Token token : Token.values()) {
      if (token.isWord() && token != Token.QUALIFIED_OPERATOR && token != Token.BARE_FUNCTION) {
        keywords.put(token.text, token);
      }
    }
    keywords.put("operator", Token.QUALIFIED_OPERATOR);
    String bare =
        "current_date current_time current_timestamp current_datetime localtime localtimestamp"
            + " sysdate current_user current_user_id session_user system_user user current_role"
            + " current_schema current_catalog current_path current_aws_account";
    for (String function : bare.split(" ", -1)) {
      keywords.put(function, Token.BARE_FUNCTION);
    }
    return keywords;
  }
}
