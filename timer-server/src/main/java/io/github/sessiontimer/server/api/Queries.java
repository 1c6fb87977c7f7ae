package io.github.sessiontimer.server.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.sessiontimer.server.json.Json;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Reads a request's query as strictly as its body. */
final class Queries {

    private Queries() {}

    static Fields parse(@Nullable String rawQuery, List<String> allowed) {
        Fields fields = new Fields("");
        for (String pair : StringUtils.tokenizeToStringArray(rawQuery, "&")) {
            String[] parts = pair.split("=", 2);
            String name = parts[0];
            if (!allowed.contains(name)) {
                throw allowed.isEmpty()
                        ? fields.refuse(Problem.excerpt(name), "This route takes no query.")
                        : fields.unknown(name, allowed);
            }
            if (fields.given.contains(name)) {
                throw fields.refuse(name, "It is given twice.");
            }
            fields.given.add(name);
            String value = parts.length == 1 ? "" : decode(name, parts[1]);
            if (name.equals("sessionId")) {
                fields.sessionId = value;
            } else {
                fields.eventId = value;
            }
        }
        return fields;
    }

    /** A lenient decoder would turn different bad bytes into one and the same id. */
    private static String decode(String name, String encoded) {
        try {
            return Json.decode(ByteBuffer.wrap(
                            URLDecoder.decode(encoded, ISO_8859_1).getBytes(ISO_8859_1)))
                    .toString();
        } catch (CharacterCodingException | IllegalArgumentException e) {
            throw Problem.badField(name, "It is not percent-encoded UTF-8.");
        }
    }
}
