package dev.sqlwright.cli.narrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlwright.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A client for Ollama's {@code /api/generate}. */
record Ollama(URI address, Duration patience) {
  private static final Pattern HOST =
      Pattern.compile("(?:(https?)://)?(\\[[^]]*]|[^/]*::[^/]*|[^:/]*)(?::(\\d{1,5}))?(/.*)?");
  private static final int ANSWER_TOKENS = 2_048;
  private static final int MAX_CONTEXT_TOKENS = 32_768;
  private static final int MAX_ERROR_LENGTH = 200;

  /** {@code shift} off makes a prompt that is too long an error, not a silently shortened one. */
  private record Request(
      String model,
      String system,
      String prompt,
      boolean stream,
      boolean think,
      boolean shift,
      Map<String, Number> options) {}

  /** Reads OLLAMA_HOST as Ollama does: {@code [scheme://][host][:port][/path]}. */
  static URI address(@Nullable String setting) throws NoNarration {
    Matcher parts =
        HOST.matcher(setting == null ? "" : setting.replaceAll("^[\\s\"']+|[\\s\"'/]+$", ""));
    try {
      if (parts.matches()) {
        String scheme = parts.group(1);
        String host =
            switch (parts.group(2)) {
              case "", "0.0.0.0" -> "127.0.0.1";
              case "::", "[::]" -> "[::1]";
              default -> parts.group(2);
            };
        int usual = scheme == null ? 11_434 : scheme.equals("https") ? 443 : 80;
        int port = parts.group(3) == null ? usual : Integer.parseInt(parts.group(3));
        if (port <= 0xFFFF) {
          return new URI(
              scheme == null ? "http" : scheme, null, host, port, parts.group(4), null, null);
        }
      }
    } catch (URISyntaxException e) {
      // Reported below, without the value: it may hold a password.
    }
    throw new NoNarration("OLLAMA_HOST is not of the form [scheme://]host[:port][/path]");
  }

  String generate(String model, String system, String prompt) throws NoNarration {
    // Three bytes to a token is on the safe side for names and for Chinese.
    int needed = (system + prompt).getBytes(UTF_8).length / 3 + ANSWER_TOKENS;
    if (needed > MAX_CONTEXT_TOKENS) {
      throw new NoNarration("the explanation is too long for a local model; narrate one file");
    }
    // Ollama reloads a model whenever the size changes, so it is rounded.
    int context = Math.max(4_096, Integer.highestOneBit(needed - 1) * 2);
    Map<String, Number> options =
        Map.of("temperature", 0.2, "seed", 1, "num_predict", ANSWER_TOKENS, "num_ctx", context);
    HttpResponse<String> response =
        post(Json.compact(new Request(model, system, prompt, false, false, false, options)));
    StringBuilder answer = new StringBuilder();
    boolean finished = false;
    for (JsonNode reply : replies(response)) {
      if (reply.has("error")) {
        throw refusal(response.statusCode(), reply.path("error").asText(), model);
      }
      answer.append(reply.path("response").asText());
      finished =
          reply.path("done").asBoolean(true)
              && !reply.path("done_reason").asText().equals("length");
    }
    String prose = answer.toString().replaceFirst("(?s)^\\s*<think>.*?</think>", "").strip();
    if (response.statusCode() != 200) {
      throw refusal(response.statusCode(), "status " + response.statusCode(), model);
    } else if (prose.isEmpty() || !finished) {
      throw new NoNarration(model + "'s answer was " + (prose.isEmpty() ? "empty" : "cut off"));
    }
    return prose;
  }

  private static NoNarration refusal(int status, String error, String model) {
    if (status == 404 && error.contains("model")) {
      return new NoNarration(
          "Ollama has no model '" + model + "' (run: ollama pull " + model + ")");
    }
    return new NoNarration(
        "Ollama failed: " + error.substring(0, Math.min(error.length(), MAX_ERROR_LENGTH)));
  }

  private List<JsonNode> replies(HttpResponse<String> response) throws NoNarration {
    try (MappingIterator<JsonNode> lines =
        new ObjectMapper().readerFor(JsonNode.class).readValues(response.body())) {
      return lines.readAll();
    } catch (IOException e) {
      throw new NoNarration(
          address + " did not answer as Ollama does (status " + response.statusCode() + ")");
    }
  }

  private HttpResponse<String> post(String body) throws NoNarration {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address + "/api/generate"))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    // A request's own timeout ends with the headers; this one covers the body too.
    CompletableFuture<HttpResponse<String>> pending =
        client.sendAsync(request, HttpResponse.BodyHandlers.ofString(UTF_8));
    try {
      return pending.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      String seconds =
          BigDecimal.valueOf(patience.toMillis(), 3).stripTrailingZeros().toPlainString();
      throw new NoNarration(
          "Ollama did not answer within " + seconds + " s (see --narrate-timeout)");
    } catch (ExecutionException e) {
      throw new NoNarration(
          e.getCause() instanceof ConnectException
              ? "Ollama is not running at " + address
              : "the connection to Ollama at " + address + " failed");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new NoNarration("the wait for Ollama was interrupted");
    } finally {
      pending.cancel(true);
    }
  }
}
