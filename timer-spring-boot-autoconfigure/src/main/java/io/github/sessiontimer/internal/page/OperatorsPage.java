package io.github.sessiontimer.internal.page;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.util.MimeType;
import org.springframework.util.MimeTypeUtils;
import org.springframework.util.StringUtils;

/**
 * The page's files, and what it must know in order to write. They are answers of the endpoint itself, so that its
 * exposure, path, port and security are theirs too.
 */
public final class OperatorsPage {

    private static final Pattern FILE = Pattern.compile("ui(-[a-z]+)?\\.(html|css|js|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private final boolean writable;
    private final CsrfTokens tokens;

    public OperatorsPage(boolean writable, CsrfTokens tokens) {
        this.writable = writable;
        this.tokens = tokens;
    }

    /** Returns the answer for this path segment, if it is one of the page's. */
    public Optional<WebEndpointResponse<?>> answer(String segment) {
        return switch (segment) {
            case "ui" -> file("ui.html");
            case "ui-access" -> json(Map.of("writable", writable));
            case "ui-csrf" -> json(tokens.headersForWrites());
            default -> file(segment);
        };
    }

    /** Returns what to answer at {@code ui/}, where the page's relative addresses would lead astray. */
    public static WebEndpointResponse<?> wayFromTrailingSlash() {
        return file("ui-slash.html").orElseThrow();
    }

    private static Optional<WebEndpointResponse<?>> json(Object body) {
        return Optional.of(new WebEndpointResponse<>(body, MimeTypeUtils.APPLICATION_JSON));
    }

    private static Optional<WebEndpointResponse<?>> file(String name) {
        Resource file = new ClassPathResource(name, OperatorsPage.class);
        if (!FILE.matcher(name).matches() || !file.exists()) {
            return Optional.empty();
        }
        MimeType type = MimeType.valueOf(TYPES.get(StringUtils.getFilenameExtension(name)) + ";charset=UTF-8");
        return Optional.of(new WebEndpointResponse<>(file, type));
    }
}
