import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Prints the webhooks of {@code scripts/server}. It needs only a JDK; a real receiver uses a Standard Webhooks library. */
public class Receiver {

    public static void main(String[] arguments) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])), 0);
        server.createContext("/", Receiver::print);
        server.start();
    }

    private static void print(HttpExchange exchange) throws IOException {
        Headers headers = exchange.getRequestHeaders();
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        String signed = headers.getFirst("webhook-id") + "." + headers.getFirst("webhook-timestamp") + "." + body;
        boolean isValid = signatureOf(signed).equals(headers.getFirst("webhook-signature"));
        System.out.println(isValid ? "A timeout, with a valid signature:" : "A request with a wrong signature:");
        for (String name : List.of("webhook-id", "webhook-timestamp", "webhook-signature")) {
            System.out.println("    " + name + ": " + headers.getFirst(name));
        }
        System.out.println("    " + body);
        exchange.sendResponseHeaders(isValid ? 204 : 401, -1);
        exchange.close();
    }

    private static String signatureOf(String signed) throws IOException {
        byte[] key = Base64.getDecoder().decode(System.getenv("IDLE_SECRET").substring("whsec_".length()));
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }
}
