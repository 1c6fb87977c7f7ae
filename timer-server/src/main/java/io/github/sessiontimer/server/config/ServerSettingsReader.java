package io.github.sessiontimer.server.config;

import io.github.sessiontimer.server.config.Entries.Entry;
import io.github.sessiontimer.server.json.Durations;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;

/** Checks all keys, and names all mistakes at once. No message repeats a token, a secret or an address. */
public final class ServerSettingsReader {

    private static final int MIN_TOKEN_LENGTH = 16;

    /** The least that the Standard Webhooks specification allows. */
    private static final int MIN_SECRET_BYTES = 24;

    private static final String SECRET_PREFIX = "whsec_";
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration MAX_TIMEOUT = Duration.ofDays(1);

    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?i)\\$\\{|\\{\\{|^\\$[a-z_]+$|^<.*>$|(change|replace)[-_]?(me|this)|placeholder|your[-_].*(token|secret)");

    private static final int LAST_PORT = 65_535;
    private static final Pattern HOST_AND_PORT =
            Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+])(:(?<port>\\d{1,5}))?");

    private static final String MAKE_TOKEN = " Make one with: openssl rand -hex 32";
    private static final String MAKE_SECRET = " Make one with: echo whsec_$(openssl rand -base64 32)";

    private final List<String> mistakes = new ArrayList<>();
    private final Map<String, String> pathsByToken = new HashMap<>();
    private final Consumer<String> requireTimer;

    private ServerSettingsReader(Consumer<String> requireTimer) {
        this.requireTimer = requireTimer;
    }

    /**
     * Returns the settings, or stops start-up.
     *
     * @param requireTimer throws an {@link IllegalArgumentException} for a name that is not declared
     */
    public static ServerSettings read(ConfigurableEnvironment environment, Consumer<String> requireTimer) {
        ServerSettingsReader reader = new ServerSettingsReader(requireTimer);
        Entries entries = new Entries(environment, reader.mistakes);
        List<Client> clients =
                entries.under("clients").stream().map(reader::client).toList();
        List<Webhook> webhooks =
                entries.under("webhooks").stream().map(reader::webhook).toList();
        if (clients.isEmpty()) {
            reader.mistakes.add("There is no client. Set timer-server.clients.<name>.token." + MAKE_TOKEN);
        }
        if (!reader.mistakes.isEmpty()) {
            throw new BadSettingsException(reader.mistakes);
        }
        return new ServerSettings(clients, webhooks);
    }

    private Client client(Entry entry) {
        List<String> timers = entry.list("timers");
        if (timers == null) {
            timers = List.of();
        } else if (timers.isEmpty()) {
            mistakes.add(entry.path("timers") + " is empty. Name the client's timers, or leave the key out for all.");
        }
        timers.forEach(timer -> checkDeclared(entry.path("timers"), timer));
        return new Client(entry.name(), token(entry), timers);
    }

    private String token(Entry entry) {
        String token = entry.text("token");
        String path = entry.path("token");
        String other = pathsByToken.putIfAbsent(token, path);
        if (token.isEmpty()) {
            mistakes.add(path + " is not set." + MAKE_TOKEN);
        } else if (PLACEHOLDER.matcher(token).find()) {
            mistakes.add(path + " is still a placeholder. If it names a variable, set that." + MAKE_TOKEN);
        } else if (token.length() < MIN_TOKEN_LENGTH) {
            mistakes.add(path + " is too short: it needs " + MIN_TOKEN_LENGTH + " characters." + MAKE_TOKEN);
        } else if (!token.matches("\\p{Graph}+")) {
            mistakes.add(path + " has a space or a character outside ASCII, which a header cannot carry." + MAKE_TOKEN);
        } else if (other != null) {
            mistakes.add(path + " is the same as " + other + ". Give each client its own.");
        }
        return token;
    }

    private Webhook webhook(Entry entry) {
        checkDeclared("timer-server.webhooks", entry.name());
        return new Webhook(entry.name(), url(entry), secrets(entry), timeout(entry));
    }

    private URI url(Entry entry) {
        try {
            URI url = new URI(entry.text("url"));
            boolean isHttp = "http".equals(url.getScheme()) || "https".equals(url.getScheme());
            if (isHttp && isHostAndPort(url.getRawAuthority())) {
                return url;
            }
        } catch (URISyntaxException quotesTheAddress) {
            // It is reported below, like any other.
        }
        mistakes.add(entry.path("url") + " must be an http or https address without a user or a placeholder, such as"
                + " https://chat.internal/timeouts.");
        return URI.create("");
    }

    /** Reads the authority, as Java finds no host in a name with an underscore, which Docker allows. */
    private static boolean isHostAndPort(@Nullable String authority) {
        Matcher parts = HOST_AND_PORT.matcher(authority == null ? "" : authority);
        return parts.matches() && (parts.group("port") == null || Integer.parseInt(parts.group("port")) <= LAST_PORT);
    }

    private List<String> secrets(Entry entry) {
        List<String> secrets = entry.list("secret");
        String path = entry.path("secret");
        if (secrets == null || secrets.isEmpty()) {
            mistakes.add(path + " is not set." + MAKE_SECRET);
            return List.of();
        }
        for (String secret : secrets) {
            if (PLACEHOLDER.matcher(secret).find()) {
                mistakes.add(path + " is still a placeholder. If it names a variable, set that." + MAKE_SECRET);
            } else if (bytesIn(secret) < MIN_SECRET_BYTES) {
                mistakes.add("%s must be %s and then at least %d bytes in base64.%s"
                        .formatted(path, SECRET_PREFIX, MIN_SECRET_BYTES, MAKE_SECRET));
            }
        }
        return secrets;
    }

    private static int bytesIn(String secret) {
        try {
            return Base64.getDecoder().decode(secret.replaceFirst("^" + SECRET_PREFIX, "")).length;
        } catch (IllegalArgumentException notBase64) {
            return 0;
        }
    }

    private Duration timeout(Entry entry) {
        String text = entry.text("timeout");
        Duration timeout = text.isEmpty() ? DEFAULT_TIMEOUT : Durations.parse(text);
        if (timeout == null || timeout.isZero() || timeout.compareTo(MAX_TIMEOUT) > 0) {
            mistakes.add("%s is '%s'. It must be above 0 and at most a day. %s"
                    .formatted(entry.path("timeout"), text, Durations.HOW_TO_WRITE));
            return DEFAULT_TIMEOUT;
        }
        return timeout;
    }

    private void checkDeclared(String path, String timer) {
        try {
            requireTimer.accept(timer);
        } catch (IllegalArgumentException unknown) {
            mistakes.add(path + ": " + unknown.getMessage());
        }
    }
}
