package dev.sqlwright.cli.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlwright.cli.io.Environment;
import dev.sqlwright.cli.io.Printer;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * The stdio transport: one message a line, each answered before the next is read. The SDK's own
 * stops reading at the first malformed line, and drops answers still queued when its input ends.
 */
final class Lines implements McpServerTransportProvider, McpServerTransport {
  private static final String MALFORMED =
      "{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32700,\"message\":\"not a JSON-RPC message\"}}";

  private final Environment environment;
  private final Printer out;
  private final McpJsonMapper mapper;
  private @Nullable McpServerSession session;

  Lines(Environment environment, Printer out, McpJsonMapper mapper) {
    this.environment = environment;
    this.out = out;
    this.mapper = mapper;
  }

  /** Returns when the input ends. */
  void serve() throws IOException {
    BufferedReader reader = new BufferedReader(new InputStreamReader(environment.in(), UTF_8));
    for (String line = reader.readLine(); line != null; line = reader.readLine()) {
      if (!line.isBlank()) {
        receive(line);
      }
    }
  }

  private void receive(String line) {
    McpSchema.JSONRPCMessage message;
    try {
      message = McpSchema.deserializeJsonRpcMessage(mapper, line);
    } catch (IOException | RuntimeException e) {
      write(MALFORMED);
      return;
    }
    // Tools run on this thread. Only a request sent before "initialized" is answered later.
    Objects.requireNonNull(session).handle(message).onErrorComplete().subscribe();
  }

  private synchronized void write(String json) {
    out.document(json).flush();
  }

  @Override
  public void setSessionFactory(McpServerSession.Factory factory) {
    session = factory.create(this);
  }

  @Override
  public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
    return Mono.fromCallable(() -> mapper.writeValueAsString(message)).doOnNext(this::write).then();
  }

  @Override
  public Mono<Void> notifyClients(String method, Object params) {
    return Objects.requireNonNull(session).sendNotification(method, params);
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return mapper.convertValue(data, type);
  }

  /** Both interfaces have a default, so one must be chosen. */
  @Override
  public List<String> protocolVersions() {
    return McpServerTransportProvider.super.protocolVersions();
  }

  @Override
  public void close() {}

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.empty();
  }
}
